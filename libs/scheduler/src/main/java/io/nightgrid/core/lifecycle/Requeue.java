package io.nightgrid.core.lifecycle;

import io.nightgrid.core.model.Timing;
import io.nightgrid.core.model.Words;
import io.nightgrid.protocol.report.AttemptOutcome;
import java.time.Instant;
import java.util.Optional;
import org.jspecify.annotations.Nullable;

/** What becomes of a job whose attempt has ended. */
final class Requeue {
  static final int MOST_FRUITLESS = 3;
  static final String GAVE_UP = "NoProgress";

  private final Timing timing;
  private final Observation seen;

  Requeue(Timing timing, Observation seen) {
    this.timing = timing;
    this.seen = seen;
  }

  JobState after(JobState before, Attempt attempt, End end, @Nullable AttemptOutcome outcome) {
    String savedUpTo =
        Optional.ofNullable(before.work().checkpoint())
            .filter(checkpoint -> checkpoint.attempt() == attempt.number())
            .map(Checkpoint::position)
            .orElse(null);
    EndedAttempt ended = attempt.ended(end, savedUpTo);
    JobState state =
        before
            .after(ended)
            .with(before.work().with(before.work().account().charged(attempt, end, timing)));
    JobState.Work done = state.work().exited(outcome == null ? null : outcome.exitCode());
    String reason = Words.of(end.cause());
    return switch (end.cause()) {
      case FINISHED, ENDED_EARLY ->
          state
              .finished(Phase.SUCCEEDED, reason, end.message(), end.at())
              .with(done.at(percentAtEnd(outcome)));
      case FAILED -> state.finished(Phase.FAILED, reason, end.message(), end.at()).with(done);
      case INPUT_CHANGED ->
          state.in(
              Phase.SUSPENDED,
              reason,
              "%s The job rests until the change is accepted: kubectl nightgrid resume %s -n %s"
                  .formatted(end.message(), seen.job().name(), seen.job().namespace()));
      default -> retry(state, ended, wastedItsWindow(attempt, ended));
    };
  }

  private static int percentAtEnd(@Nullable AttemptOutcome outcome) {
    Integer early = outcome == null ? null : outcome.endedEarlyAtPercent();
    return early == null ? 100 : Math.max(0, Math.min(100, early));
  }

  /**
   * A job that had time for a useful run and saved none of it would do so every night. But one that
   * saves itself may keep its state where no launcher sees it.
   */
  private boolean wastedItsWindow(Attempt attempt, EndedAttempt ended) {
    boolean savesItself = seen.savesItself() && attempt.placement().terms().slot() != null;
    return ended.end().cause() == Ending.WINDOW_CLOSED
        && !savesItself
        && ended.savedUpTo() == null
        && attempt.startedAt() != null
        && !attempt.startedAt().plus(timing.shortestRun()).isAfter(ended.end().at());
  }

  private JobState retry(JobState state, EndedAttempt ended, boolean wasted) {
    End end = ended.end();
    Ending.Cost cost =
        ended.savedUpTo() != null && end.cause().cost() == Ending.Cost.STRIKE
            ? Ending.Cost.NONE
            : end.cause().cost();
    int fruitless = state.retry().fruitless() + (wasted || cost == Ending.Cost.STRIKE ? 1 : 0);
    if (fruitless >= MOST_FRUITLESS) {
      return state
          .with(new JobState.Retry(null, fruitless, null))
          .in(
              Phase.SUSPENDED,
              GAVE_UP,
              "%d attempts saved no work. To try again, raise spec.retry. The last one said: %s"
                  .formatted(fruitless, end.message()));
    }

    Instant notBefore =
        switch (cost) {
          case NONE -> null;
          // These may go on for hours, and nothing but the delay limits them.
          case DELAY -> end.at().plus(timing.retryDelay().multipliedBy(MOST_FRUITLESS));
          case STRIKE -> end.at().plus(timing.retryDelay().multipliedBy(fruitless));
        };
    // A job that made way for a reservation must not come back ahead of it.
    boolean sentBack =
        end.cause() == Ending.HOST_LOST
            || (ended.pool() != null
                && cost != Ending.Cost.DELAY
                && end.cause() != Ending.HOSTS_RESERVED);
    return state
        .with(
            new JobState.Retry(
                sentBack ? end.at() : state.retry().sentBackAt(), fruitless, notBefore))
        .in(Phase.PENDING, Words.of(end.cause()), end.message());
  }
}
