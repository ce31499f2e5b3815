package io.nightgrid.scheduler.lifecycle;

import io.nightgrid.scheduler.lifecycle.state.JobPhase;
import io.nightgrid.scheduler.lifecycle.state.JobState;
import io.nightgrid.scheduler.lifecycle.state.LatestCheckpoint;
import io.nightgrid.scheduler.lifecycle.state.TerminationReason;
import java.time.Instant;
import java.util.List;
import java.util.Optional;

/**
 * The fields by which a job's spec controls its lifecycle. Cancel takes precedence over stop, and
 * stop over suspend.
 *
 * @param retry a counter; each increase requests one retry
 * @param rerunnable false if an interruption ends the job
 */
public record JobControlFlags(
    boolean suspend, boolean stop, boolean cancel, int retry, boolean rerunnable) {
  public static final JobControlFlags NONE = new JobControlFlags(false, false, false, 0, true);

  /**
   * Acts on an increase of the counter. An increase while there is nothing to retry is consumed, so
   * that it can't undo a later failure.
   */
  JobState applyRetry(JobState stored) {
    JobState state = stored.with(stored.markers().retried(retry));
    if (retry <= stored.markers().observedRetry()) {
      return state;
    }
    if (!state.phase().active() && state.phase() != JobPhase.SUCCEEDED) {
      // The input or the hosts may have been corrected.
      state =
          state
              .with(state.work().withWhyNoCheckpoint(null))
              .with(state.markers().withHostFaults(List.of()));
    }
    String message = "The job is back in the queue. " + checkpointSummary(state);
    return switch (state.phase()) {
      case FAILED, STOPPED, CANCELLED ->
          state
              .with(state.markers().finished(null))
              .with(state.work().withExitCode(null))
              .withPhase(JobPhase.PENDING, "Retried", message);
      case PENDING -> state.with(new JobState.Retry(state.retry().requeuedAt(), 0, null));
      default -> state;
    };
  }

  /** Returns the final state of a job that holds no hosts, if cancel or stop is set. */
  Optional<JobState> applyCancelOrStop(JobState state, Instant now) {
    if (cancel) {
      String message = "The job was cancelled. " + checkpointSummary(state);
      return Optional.of(state.finished(JobPhase.CANCELLED, "Cancelled", message, now));
    }
    if (stop) {
      String message =
          "The job was stopped. "
              + checkpointSummary(state)
              + state.lastAttemptSummary(TerminationReason.STOPPED);
      return Optional.of(state.finished(JobPhase.STOPPED, "Stopped", message, now));
    }
    return Optional.empty();
  }

  private static String checkpointSummary(JobState state) {
    LatestCheckpoint last = state.work().checkpoint();
    return last == null
        ? "It has no checkpoint."
        : "Its last checkpoint is at %s.".formatted(last.position());
  }
}
