package io.nightgrid.scheduler.lifecycle;

import io.nightgrid.protocol.report.AttemptOutcome;
import io.nightgrid.scheduler.lifecycle.state.ActiveAttempt;
import io.nightgrid.scheduler.lifecycle.state.AttemptTermination;
import io.nightgrid.scheduler.lifecycle.state.EndedAttempt;
import io.nightgrid.scheduler.lifecycle.state.JobAccounting;
import io.nightgrid.scheduler.lifecycle.state.JobPhase;
import io.nightgrid.scheduler.lifecycle.state.JobState;
import io.nightgrid.scheduler.lifecycle.state.JobState.Retry;
import io.nightgrid.scheduler.lifecycle.state.LatestCheckpoint;
import io.nightgrid.scheduler.lifecycle.state.TerminationReason;
import io.nightgrid.scheduler.lifecycle.state.TerminationReason.Penalty;
import io.nightgrid.scheduler.model.site.ApiValueFormat;
import io.nightgrid.scheduler.model.site.SchedulerTimings;
import java.time.Duration;
import java.time.Instant;
import java.util.List;
import org.jspecify.annotations.Nullable;

/** Decides whether a job finishes, requeues, backs off or is suspended after an attempt. */
record RequeuePolicy(SchedulerTimings timing, JobObservation observed) {
  private static final Duration BRIEF_ATTEMPT = Duration.ofMinutes(30);
  private static final int MAX_DOUBLINGS = 4;
  private static final String NO_PROGRESS = "NoProgress";

  JobState after(
      JobState before,
      ActiveAttempt attempt,
      AttemptTermination end,
      @Nullable AttemptOutcome outcome) {
    LatestCheckpoint last = before.work().checkpoint();
    String savedUpTo = last != null && last.attempt() == attempt.number() ? last.position() : null;
    EndedAttempt ended = attempt.ended(end, savedUpTo);
    JobAccounting charged = before.work().accounting().charged(attempt, end, timing);
    JobState state = before.withEndedAttempt(ended).with(before.work().with(charged));
    JobState.Work done = state.work().withExitCode(outcome == null ? null : outcome.exitCode());
    String reason = ApiValueFormat.of(end.cause());
    return switch (end.cause()) {
      case FINISHED, ENDED_EARLY ->
          state
              .finished(JobPhase.SUCCEEDED, reason, end.message(), end.at())
              .with(done.withPercentDone(percentAtEnd(outcome)));
      case FAILED -> state.finished(JobPhase.FAILED, reason, end.message(), end.at()).with(done);
      case INPUT_CHANGED ->
          state.withPhase(
              JobPhase.SUSPENDED,
              reason,
              "%s The job is suspended until the change is accepted: kubectl nightgrid resume %s -n %s"
                  .formatted(end.message(), observed.job().name(), observed.job().namespace()));
      default ->
          mayRunAgain(attempt, end)
              ? retry(state, ended, wastedItsWindow(attempt, ended))
              : state.finished(
                  JobPhase.FAILED,
                  "NotRerunnable",
                  "%s The job had begun, and its spec.rerunnable is false. To run it again all the same: kubectl nightgrid retry %s -n %s"
                      .formatted(end.message(), observed.job().name(), observed.job().namespace()),
                  end.at());
    };
  }

  /** A job that is stopped or cancelled isn't run again either, and ends under that name. */
  private boolean mayRunAgain(ActiveAttempt attempt, AttemptTermination end) {
    JobControlFlags controls = observed.controls();
    return controls.rerunnable()
        || controls.stop()
        || controls.cancel()
        || attempt.startedAt() == null
        || end.cause() == TerminationReason.HOST_FAULTY;
  }

  /** From the second short attempt in a row that its hosts end, the wait doubles each time. */
  private @Nullable Instant backOffAfterShortAttempts(List<EndedAttempt> history, Instant now) {
    int repeats = 0;
    for (EndedAttempt each : history) {
      boolean brief = each.end().at().isBefore(each.placedAt().plus(BRIEF_ATTEMPT));
      repeats = brief && each.end().cause().backsOffWhenRepeated() ? repeats + 1 : 0;
    }
    return repeats < 2
        ? null
        : now.plus(timing.retryDelay().multipliedBy(1L << Math.min(repeats - 2, MAX_DOUBLINGS)));
  }

  private static int percentAtEnd(@Nullable AttemptOutcome outcome) {
    Integer early = outcome == null ? null : outcome.endedEarlyAtPercent();
    return early == null ? 100 : Math.max(0, Math.min(100, early));
  }

  /**
   * A job that had time for a useful run and saved none of it would do so every night. A
   * self-checkpointing job is exempt, because it may keep its state where no launcher sees it.
   */
  private boolean wastedItsWindow(ActiveAttempt attempt, EndedAttempt ended) {
    boolean selfCheckpointing =
        observed.selfCheckpointing() && attempt.placement().terms().slot() != null;
    return ended.end().cause() == TerminationReason.WINDOW_CLOSED
        && !selfCheckpointing
        && ended.savedUpTo() == null
        && attempt.startedAt() != null
        && !attempt.startedAt().plus(timing.shortestRun()).isAfter(ended.end().at());
  }

  /** An attempt that has saved work and has not failed also clears a count that is at the limit. */
  private static int earlierFruitlessAttempts(JobState state, EndedAttempt ended) {
    boolean recovered =
        ended.savedUpTo() != null && ended.end().cause().penalty() != Penalty.COUNTED;
    return recovered ? 0 : state.retry().fruitlessAttempts();
  }

  private JobState retry(JobState state, EndedAttempt ended, boolean wasted) {
    AttemptTermination end = ended.end();
    Penalty penalty =
        ended.savedUpTo() != null && end.cause().penalty() == Penalty.COUNTED
            ? Penalty.NONE
            : end.cause().penalty();
    int fruitless =
        earlierFruitlessAttempts(state, ended) + (wasted || penalty == Penalty.COUNTED ? 1 : 0);
    if (fruitless >= Retry.MAX_FRUITLESS_ATTEMPTS) {
      String message =
          "%d attempts saved no work. To try again, raise spec.retry. The last one said: %s"
              .formatted(fruitless, end.message());
      return state
          .with(new Retry(null, fruitless, null))
          .withPhase(JobPhase.SUSPENDED, NO_PROGRESS, message);
    }

    Instant notBefore =
        switch (penalty) {
          case NONE -> backOffAfterShortAttempts(state.history(), end.at());
          // Such refusals may go on for hours, and only the delay limits the attempts.
          case DELAY ->
              end.at().plus(timing.retryDelay().multipliedBy(Retry.MAX_FRUITLESS_ATTEMPTS));
          case COUNTED -> end.at().plus(timing.retryDelay().multipliedBy(fruitless));
        };
    // A job that made way for a reservation must not come back ahead of it.
    boolean toTop =
        end.cause() == TerminationReason.HOST_LOST
            || (ended.pool() != null
                && penalty != Penalty.DELAY
                && end.cause() != TerminationReason.HOSTS_RESERVED);
    return state
        .with(new Retry(toTop ? end.at() : state.retry().requeuedAt(), fruitless, notBefore))
        .withPhase(JobPhase.PENDING, ApiValueFormat.of(end.cause()), end.message());
  }
}
