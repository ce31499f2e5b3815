package io.nightgrid.core.lifecycle;

import io.nightgrid.core.model.Timing;
import io.nightgrid.core.model.Verdict;
import io.nightgrid.core.model.WaitReason;
import io.nightgrid.core.model.Words;
import java.time.Instant;
import java.util.List;
import java.util.Optional;
import java.util.stream.Stream;

/**
 * The life of a job. A step may be taken any number of times, and its actions may be lost at any
 * point: the next step, from the stored state and the pods, makes up for them.
 */
public final class Lifecycle {
  private final Timing timing;

  public Lifecycle(Timing timing) {
    this.timing = timing;
  }

  public Step next(JobState stored, Observation seen, Instant now) {
    JobState state =
        stored.phase().active() || stored.phase().finished() ? stored : resting(stored, seen, now);
    Step step =
        state
            .activeAttempt()
            .map(attempt -> new Supervision(timing, seen, now).next(state, attempt))
            .orElseGet(() -> new Step(state, List.of(), List.of(), Optional.empty()));

    JobState next = step.state();
    if (state.phase().active() && next.phase() == Phase.PENDING && seen.suspend()) {
      next = suspended(next);
    }
    int recorded = next.attemptCount() - (next.phase().active() ? 1 : 0);
    Stream<GangPod> leftovers =
        seen.pods().stream().filter(pod -> pod.seat().attempt() <= recorded && !pod.gone());
    return new Step(
        next,
        step.create(),
        Stream.concat(step.delete().stream(), leftovers).toList(),
        step.recheckAt());
  }

  private static JobState resting(JobState stored, Observation seen, Instant now) {
    if (seen.suspend()) {
      return suspended(stored);
    }
    if (stored.phase() == Phase.SUSPENDED) {
      boolean stuck =
          stored.retry().fruitless() >= Requeue.MOST_FRUITLESS
              || stored.reason().equals(Words.of(WaitReason.LIMIT_REACHED));
      return stuck && !seen.edited()
          ? stored
          : stored
              .with(JobState.Retry.NONE)
              .in(Phase.PENDING, "Resumed", "The job is back in the queue.");
    }
    if (seen.verdict() instanceof Verdict.Wait wait) {
      Phase phase = wait.reason() == WaitReason.LIMIT_REACHED ? Phase.SUSPENDED : Phase.PENDING;
      return stored.in(phase, Words.of(wait.reason()), wait.message());
    }
    if (seen.verdict() instanceof Verdict.Start start
        && start.attempt() == stored.attemptCount() + 1
        && now.isBefore(start.placement().startBy())) {
      return started(stored, start, now);
    }
    return stored;
  }

  private static JobState started(JobState stored, Verdict.Start start, Instant now) {
    return stored
        .with(new Attempt(start.attempt(), start.placement(), now, null, null, null, Report.NONE))
        .with(
            stored
                .work()
                .by(start.solver())
                .with(stored.work().account().placed(start.placement())))
        .with(new JobState.Retry(stored.retry().sentBackAt(), stored.retry().fruitless(), null))
        .in(
            Phase.STARTING,
            "Starting",
            "Attempt %d starts on %s.".formatted(start.attempt(), Story.hosts(start.placement())));
  }

  private static JobState suspended(JobState state) {
    String lastStop =
        state
            .lastEnded()
            .filter(last -> last.end().cause() == Ending.SUSPENDED)
            .map(last -> " Attempt %d has ended: %s".formatted(last.number(), last.end().message()))
            .orElse("");
    return state
        .with(JobState.Retry.NONE)
        .in(
            Phase.SUSPENDED,
            "Suspended",
            "The job rests until spec.suspend is set to false." + lastStop);
  }
}
