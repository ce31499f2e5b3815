package io.nightgrid.core.scheduling;

import io.nightgrid.core.model.JobId;
import java.time.Duration;
import java.time.Instant;
import java.util.List;
import org.jspecify.annotations.Nullable;

/**
 * What came of offering hosts to one job.
 *
 * @param stay the least time for which it needs hosts; null for as long as it takes
 * @param seats those that it was given, or that are reserved for it
 * @param reservedFrom when its reservation begins, if that is known
 */
record Turn(
    Candidate job,
    @Nullable Duration stay,
    Result result,
    List<Seat> seats,
    @Nullable Instant reservedFrom) {

  Turn(Candidate job, @Nullable Duration stay, Result result) {
    this(job, stay, result, List.of(), null);
  }

  JobId id() {
    return job.job().id();
  }

  enum Result {
    SEATED,
    /** It lacks hosts. */
    NO_ROOM,
    /** Its queue, sweep or licence pool holds it back. */
    HELD
  }
}
