package io.nightgrid.scheduler.lifecycle;

import io.nightgrid.scheduler.lifecycle.state.ActiveAttempt;
import io.nightgrid.scheduler.lifecycle.state.AttemptTermination;
import io.nightgrid.scheduler.lifecycle.state.JobAccounting;
import io.nightgrid.scheduler.lifecycle.state.JobPhase;
import io.nightgrid.scheduler.lifecycle.state.JobState;
import io.nightgrid.scheduler.lifecycle.state.JobState.Retry;
import io.nightgrid.scheduler.lifecycle.state.ReportedProgress;
import io.nightgrid.scheduler.lifecycle.state.TerminationReason;
import io.nightgrid.scheduler.model.job.GangPlacement;
import io.nightgrid.scheduler.model.job.SchedulingDecision;
import io.nightgrid.scheduler.model.job.WaitReason;
import io.nightgrid.scheduler.model.site.ApiValueFormat;
import io.nightgrid.scheduler.model.site.JobTimeUsed;
import io.nightgrid.scheduler.model.site.SchedulerTimings;
import java.time.Duration;
import java.time.Instant;
import java.util.List;
import java.util.stream.Stream;

/**
 * A job's state machine. A step may be repeated, and its actions may be lost at any point: the next
 * step recovers from the stored state and the pods.
 */
public final class JobLifecycle {
  private final SchedulerTimings timing;

  public JobLifecycle(SchedulerTimings timing) {
    this.timing = timing;
  }

  public LifecycleStep next(JobState stored, JobObservation observed, Instant now) {
    JobControlFlags controls = observed.controls();
    JobState current =
        controls.applyRetry(
            stored.with(stored.markers().withDependenciesMet(observed.dependenciesMet())));
    JobState state =
        current.phase().active() || current.phase().finished()
            ? current
            : controls
                .applyCancelOrStop(current, now)
                .orElseGet(() -> withoutAttempt(current, observed, now));
    var machine = new ActiveAttemptStateMachine(timing, observed, now);
    ActiveAttempt attempt = state.attempt();
    LifecycleStep planned =
        attempt == null ? LifecycleStep.to(state) : machine.next(state, attempt);
    LifecycleStep step = controls.cancel() ? cancelAttempt(planned, observed, now) : planned;

    JobState next = state.phase().active() ? afterAttempt(step.state(), controls, now) : state;
    int recorded = next.attemptCount() - (next.phase().active() ? 1 : 0);
    Stream<ObservedGangPod> leftovers =
        observed.pods().stream().filter(pod -> pod.id().attempt() <= recorded && !pod.gone());
    List<ObservedGangPod> delete = Stream.concat(step.delete().stream(), leftovers).toList();
    return new LifecycleStep(next, step.create(), delete, step.recheckAt());
  }

  /** Returns the grace with which the pods of that attempt are to be deleted. */
  public Duration timeToLeave(ActiveAttempt attempt) {
    return attempt.timeToLeave(timing);
  }

  /** Ends an attempt without waiting for its pods, which hold their hosts until they are gone. */
  private LifecycleStep cancelAttempt(LifecycleStep step, JobObservation observed, Instant now) {
    var end = new AttemptTermination(now, TerminationReason.CANCELLED, "spec.cancel is set.", null);
    var policy = new RequeuePolicy(timing, observed);
    ActiveAttempt attempt = step.state().attempt();
    return attempt == null
        ? step
        : LifecycleStep.to(policy.after(step.state(), attempt, end, null));
  }

  /** Applies cancel, stop or suspend to a job whose attempt has just ended. */
  private static JobState afterAttempt(JobState state, JobControlFlags controls, Instant now) {
    if (state.phase().active() || state.phase().finished()) {
      return state;
    }
    boolean suspend = controls.suspend() && state.phase() == JobPhase.PENDING;
    return controls.applyCancelOrStop(state, now).orElse(suspend ? suspended(state) : state);
  }

  private static JobState withoutAttempt(JobState stored, JobObservation observed, Instant now) {
    if (observed.controls().suspend()) {
      return suspended(stored);
    }
    if (stored.phase() == JobPhase.SUSPENDED) {
      return isStuck(stored) && !observed.edited()
          ? stored
          : stored
              .with(Retry.NONE)
              .withPhase(JobPhase.PENDING, "Resumed", "The job is back in the queue.");
    }
    if (observed.restartSource() != null && stored.markers().restartSourceUid() == null) {
      return restarting(stored, observed.restartSource(), now);
    }
    if (observed.decision() instanceof SchedulingDecision.Wait wait) {
      return held(stored, wait, now);
    }
    if (observed.decision() instanceof SchedulingDecision.Start start
        && start.attempt() == stored.attemptCount() + 1
        && now.isBefore(start.placement().startBy())) {
      return started(stored, start, now);
    }
    return stored;
  }

  private static JobState held(JobState stored, SchedulingDecision.Wait wait, Instant now) {
    String reason = ApiValueFormat.of(wait.reason());
    if (wait.reason().failsTheJob()) {
      // The job is at fault, so its hosts are not.
      return stored
          .with(stored.markers().withHostFaults(List.of()))
          .finished(JobPhase.FAILED, reason, wait.message(), now);
    }
    JobPhase phase =
        wait.reason() == WaitReason.LIMIT_REACHED ? JobPhase.SUSPENDED : JobPhase.PENDING;
    String detail =
        wait.reason() == WaitReason.HOSTS_FAULTY
            ? stored.lastAttemptSummary(TerminationReason.HOST_FAULTY)
            : "";
    return stored.withPhase(phase, reason, wait.message() + detail);
  }

  private static boolean isStuck(JobState suspended) {
    return suspended.retry().exhausted()
        || suspended.reason().equals(ApiValueFormat.of(TerminationReason.INPUT_CHANGED))
        || suspended.reason().equals(ApiValueFormat.of(WaitReason.LIMIT_REACHED));
  }

  private static JobState restarting(JobState stored, RestartSource source, Instant now) {
    if (source instanceof RestartSource.Refused refused) {
      return stored.finished(JobPhase.FAILED, "RestartRefused", refused.message(), now);
    }
    if (source instanceof RestartSource.Awaited awaited) {
      return stored.withPhase(
          JobPhase.PENDING, ApiValueFormat.of(awaited.reason()), awaited.message());
    }
    var ready = (RestartSource.Ready) source;
    var accounting = new JobAccounting(null, ready.machineType(), JobTimeUsed.NONE);
    String message = "The job has a dump to start from, and joins the queue.";
    return stored
        .with(stored.markers().withRestartSource(ready.uid()))
        .with(stored.work().withSolver(ready.solver()).with(accounting))
        .withPhase(JobPhase.PENDING, "DumpFound", message);
  }

  private static JobState started(JobState stored, SchedulingDecision.Start start, Instant now) {
    int number = start.attempt();
    GangPlacement placement = start.placement();
    JobAccounting accounting = stored.work().accounting().withPlacement(placement);
    String message = "Attempt %d starts on %s.".formatted(number, JobEventBuilder.hosts(placement));
    return stored
        .with(new ActiveAttempt(number, placement, now, null, null, null, ReportedProgress.NONE))
        .with(stored.work().withSolver(start.solver()).with(accounting))
        .with(new Retry(stored.retry().requeuedAt(), stored.retry().fruitlessAttempts(), null))
        .withPhase(JobPhase.STARTING, "Starting", message);
  }

  private static JobState suspended(JobState state) {
    String message =
        "The job is suspended until spec.suspend is set to false."
            + state.lastAttemptSummary(TerminationReason.SUSPENDED);
    return state.with(Retry.NONE).withPhase(JobPhase.SUSPENDED, "Suspended", message);
  }
}
