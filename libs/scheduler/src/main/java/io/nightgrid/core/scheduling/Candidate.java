package io.nightgrid.core.scheduling;

import io.nightgrid.core.model.Demand;
import io.nightgrid.core.model.Licenses;
import io.nightgrid.core.model.QueueRules;
import io.nightgrid.core.model.WaitingJob;
import java.time.Duration;
import java.util.Optional;
import org.jspecify.annotations.Nullable;

/**
 * A job that may be offered hosts.
 *
 * @param demand the job's own, and the machine type that it is pinned to
 * @param whyNoCheckpoint null if it can stop and resume
 */
record Candidate(
    WaitingJob job,
    String solver,
    Demand demand,
    QueueRules queue,
    @Nullable String whyNoCheckpoint,
    @Nullable Licenses licenses) {

  boolean checkpoints() {
    return whyNoCheckpoint == null;
  }

  /** Returns how long it still expects to run. A job that has outrun its estimate has none. */
  Optional<Duration> runTimeLeft() {
    Duration whole = job.wish().runTime();
    if (whole == null || !checkpoints()) {
      return Optional.ofNullable(whole);
    }
    Duration used = job.past().used().runTime();
    return whole.compareTo(used) > 0 ? Optional.of(whole.minus(used)) : Optional.empty();
  }
}
