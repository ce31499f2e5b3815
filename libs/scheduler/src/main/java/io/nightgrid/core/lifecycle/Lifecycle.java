package io.nightgrid.core.lifecycle;

import io.nightgrid.core.model.Timing;
import io.nightgrid.core.model.Usage;
import io.nightgrid.core.model.Verdict;
import io.nightgrid.core.model.WaitReason;
import io.nightgrid.core.model.Words;
import java.time.Instant;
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
    Requests requests = seen.requests();
    JobState current = requests.retried(stored);
    JobState state =
        current.phase().active() || current.phase().finished()
            ? current
            : requests.ended(current, now).orElseGet(() -> resting(current, seen, now));
    Step step =
        state
            .activeAttempt()
            .map(attempt -> new Supervision(timing, seen, now).next(state, attempt))
            .map(supervised -> requests.cancel() ? cutShort(supervised, seen, now) : supervised)
            .orElseGet(() -> Step.to(state));

    JobState next = state.phase().active() ? afterAttempt(step.state(), requests, now) : state;
    int recorded = next.attemptCount() - (next.phase().active() ? 1 : 0);
    Stream<GangPod> leftovers =
        seen.pods().stream().filter(pod -> pod.seat().attempt() <= recorded && !pod.gone());
    return new Step(
        next,
        step.create(),
        Stream.concat(step.delete().stream(), leftovers).toList(),
        step.recheckAt());
  }

  /** Ends an attempt without waiting for its pods. They hold their hosts until they are gone. */
  private Step cutShort(Step step, Observation seen, Instant now) {
    var end = new End(now, Ending.CANCELLED, "spec.cancel is set.");
    return step.state()
        .activeAttempt()
        .map(attempt -> Step.to(new Requeue(timing, seen).after(step.state(), attempt, end, null)))
        .orElse(step);
  }

  /** Keeps a job whose attempt has just ended out of the queue, if that is asked for. */
  private static JobState afterAttempt(JobState state, Requests requests, Instant now) {
    if (state.phase().active() || state.phase().finished()) {
      return state;
    }
    return requests
        .ended(state, now)
        .orElseGet(
            () -> requests.suspend() && state.phase() == Phase.PENDING ? suspended(state) : state);
  }

  private static JobState resting(JobState stored, Observation seen, Instant now) {
    if (seen.requests().suspend()) {
      return suspended(stored);
    }
    if (stored.phase() == Phase.SUSPENDED) {
      return isStuck(stored) && !seen.edited()
          ? stored
          : stored
              .with(JobState.Retry.NONE)
              .in(Phase.PENDING, "Resumed", "The job is back in the queue.");
    }
    if (seen.origin() != null && stored.marks().origin() == null) {
      return restarting(stored, seen.origin(), now);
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

  private static boolean isStuck(JobState suspended) {
    return suspended.retry().fruitless() >= Requeue.MOST_FRUITLESS
        || suspended.reason().equals(Words.of(Ending.INPUT_CHANGED))
        || suspended.reason().equals(Words.of(WaitReason.LIMIT_REACHED));
  }

  private static JobState restarting(JobState stored, Origin origin, Instant now) {
    if (origin instanceof Origin.Refused refused) {
      return stored.finished(Phase.FAILED, "RestartRefused", refused.message(), now);
    }
    if (origin instanceof Origin.Awaited awaited) {
      return stored.in(Phase.PENDING, Words.of(awaited.reason()), awaited.message());
    }
    var ready = (Origin.Ready) origin;
    return stored
        .with(stored.marks().from(ready.uid()))
        .with(
            stored
                .work()
                .by(ready.solver())
                .with(new Account(null, ready.machineType(), Usage.NONE)))
        .in(Phase.PENDING, "DumpFound", "The job has a dump to start from, and joins the queue.");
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
    return state
        .with(JobState.Retry.NONE)
        .in(
            Phase.SUSPENDED,
            "Suspended",
            "The job rests until spec.suspend is set to false."
                + state.lastWords(Ending.SUSPENDED));
  }
}
