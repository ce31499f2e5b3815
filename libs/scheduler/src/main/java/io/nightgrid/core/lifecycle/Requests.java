package io.nightgrid.core.lifecycle;

import java.time.Instant;
import java.util.Optional;

/**
 * What a job's spec asks of its life. Where several are set, cancel outweighs stop, and stop
 * outweighs suspend.
 *
 * @param retry a counter; each rise asks once
 */
public record Requests(boolean suspend, boolean stop, boolean cancel, int retry) {
  public static final Requests NONE = new Requests(false, false, false, 0);

  /**
   * Acts on a rise of the counter. One that comes while there is nothing to retry is used up, so
   * that it can't undo a later failure.
   */
  JobState retried(JobState stored) {
    JobState state = stored.with(stored.marks().retried(retry));
    if (retry <= stored.marks().retry()) {
      return state;
    }
    if (!state.phase().active() && state.phase() != Phase.SUCCEEDED) {
      // The input may have been corrected.
      state = state.with(state.work().withWhyNoCheckpoint(null));
    }
    return switch (state.phase()) {
      case FAILED, STOPPED, CANCELLED ->
          state
              .with(state.marks().finished(null))
              .with(state.work().exited(null))
              .in(Phase.PENDING, "Retried", "The job is back in the queue. " + saved(state));
      case PENDING -> state.with(new JobState.Retry(state.retry().sentBackAt(), 0, null));
      default -> state;
    };
  }

  /** Returns the end of a job that holds no hosts, if one is asked for. */
  Optional<JobState> ended(JobState state, Instant now) {
    if (cancel) {
      return Optional.of(
          state.finished(
              Phase.CANCELLED, "Cancelled", "The job was cancelled. " + saved(state), now));
    }
    if (stop) {
      String message = "The job was stopped. " + saved(state) + state.lastWords(Ending.STOPPED);
      return Optional.of(state.finished(Phase.STOPPED, "Stopped", message, now));
    }
    return Optional.empty();
  }

  private static String saved(JobState state) {
    Checkpoint last = state.work().checkpoint();
    return last == null
        ? "It has no checkpoint."
        : "Its last checkpoint is at %s.".formatted(last.position());
  }
}
