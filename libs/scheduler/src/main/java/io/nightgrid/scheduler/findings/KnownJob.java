package io.nightgrid.scheduler.findings;

import io.nightgrid.scheduler.lifecycle.state.JobState;
import io.nightgrid.scheduler.model.job.JobDependency;
import io.nightgrid.scheduler.model.job.JobId;
import io.nightgrid.scheduler.model.job.JobNeeds;
import java.time.Instant;
import java.util.List;
import org.jspecify.annotations.Nullable;

/**
 * A job in any phase, as far as it bears on other jobs.
 *
 * @param ended whether it has ended, and has no retry pending
 * @param after the dependencies that its status doesn't show as met
 * @param restartsFrom the job whose dump it still waits for
 */
public record KnownJob(
    JobId id,
    Instant submitted,
    JobState state,
    boolean ended,
    JobNeeds needs,
    @Nullable Sweep sweep,
    List<JobDependency> after,
    @Nullable String restartsFrom) {
  public KnownJob {
    after = List.copyOf(after);
  }

  /** A sweep, and the fewest jobs that it is known to have. */
  public record Sweep(String name, int size) {}
}
