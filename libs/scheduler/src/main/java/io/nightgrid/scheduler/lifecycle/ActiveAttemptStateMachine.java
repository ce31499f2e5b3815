package io.nightgrid.scheduler.lifecycle;

import io.nightgrid.protocol.order.StopDeadlines;
import io.nightgrid.protocol.report.AttemptOutcome;
import io.nightgrid.protocol.report.AttemptProgress;
import io.nightgrid.scheduler.lifecycle.state.ActiveAttempt;
import io.nightgrid.scheduler.lifecycle.state.AttemptTermination;
import io.nightgrid.scheduler.lifecycle.state.JobPhase;
import io.nightgrid.scheduler.lifecycle.state.JobState;
import io.nightgrid.scheduler.lifecycle.state.TerminationReason;
import io.nightgrid.scheduler.model.job.AttemptConstraints.DepartureCause;
import io.nightgrid.scheduler.model.job.CheckpointSlotSchedule;
import io.nightgrid.scheduler.model.job.GangPlacement;
import io.nightgrid.scheduler.model.job.SchedulingDecision.Continue;
import io.nightgrid.scheduler.model.site.ApiValueFormat;
import io.nightgrid.scheduler.model.site.SchedulerTimings;
import java.time.Duration;
import java.time.Instant;
import java.util.Comparator;
import java.util.List;
import java.util.Optional;
import java.util.Set;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** Computes the next step of an attempt that holds hosts. */
record ActiveAttemptStateMachine(SchedulerTimings timing, JobObservation observed, Instant now) {
  /** Launchers that lose a member exit within this time, with the best account of why. */
  private static final Duration EXIT_GRACE = Duration.ofSeconds(5);

  /** Final results can be many times the size of what one checkpoint adds. */
  private static final int SLOTS_FOR_RESULTS = 5;

  LifecycleStep next(JobState stored, ActiveAttempt active) {
    Continue running =
        observed.decision() instanceof Continue decision && decision.attempt() == active.number()
            ? decision
            : new Continue(active.number(), null, Set.of(), null, null);
    ActiveAttempt attempt = GangPodSet.withPodAddresses(active, observed.pods());
    attempt = advanceDeparture(attempt, running.closes(), DepartureCause.WINDOW);
    attempt = advanceDeparture(attempt, running.recalledAt(), DepartureCause.RESERVATION);
    JobState state = stored;
    if (observed.progress() != null) {
      attempt =
          attempt.resumed(observed.progress().restored()).withProgress(observed.progress(), now);
      if (observed.progress().stage() == AttemptProgress.Stage.SOLVING) {
        state = state.withoutLostCheckpoint(attempt.number(), observed.progress().latest());
      }
      state = progressed(state, observed.progress());
    }

    var gang = new GangPodSet(attempt, observed.pods(), running.lostHosts());
    ActiveAttempt.Stop stop =
        attempt.stop() != null
            ? attempt.stop()
            : AttemptStopRules.firstReasonToStop(state.phase(), attempt, gang, observed, now)
                .orElse(null);
    return stop == null
        ? whileRunning(state.with(attempt), attempt, gang)
        : whileStopping(state, attempt.withStop(stop), stop, gang);
  }

  /** Moves the departure earlier if the hosts are now due back before it. */
  private ActiveAttempt advanceDeparture(
      ActiveAttempt attempt, @Nullable Instant dueBack, DepartureCause cause) {
    GangPlacement placement = attempt.placement();
    StopDeadlines planned = placement.departure();
    if (planned == null || dueBack == null) {
      return attempt;
    }
    StopDeadlines moved = planned.closingAt(dueBack, now, placement.terms().slotLength(timing));
    if (moved.equals(planned)) {
      return attempt;
    }
    CheckpointSlotSchedule slot = placement.terms().slot();
    if (slot != null && !slot.stopAtOrBefore(moved.stopAt()).isBefore(now)) {
      moved = new StopDeadlines(slot.stopAtOrBefore(moved.stopAt()), moved.goneBy());
    }
    return attempt.withPlacement(placement.withDeparture(moved, cause));
  }

  /** Rounding to whole percents limits an attempt to a hundred status writes for progress. */
  private static JobState progressed(JobState before, AttemptProgress progress) {
    JobState state = before.reported(progress.latest(), progress.whyNoCheckpoint());
    if (progress.percentDone() == null) {
      return state;
    }
    int percent = Math.max(0, Math.min(100, progress.percentDone().intValue()));
    return state.with(state.work().withPercentDone(percent));
  }

  private LifecycleStep whileRunning(JobState state, ActiveAttempt attempt, GangPodSet gang) {
    GangPlacement placement = attempt.placement();
    Optional<Instant> stopAt =
        Stream.concat(
                Stream.ofNullable(placement.departure()).map(StopDeadlines::stopAt),
                AttemptStopRules.queueClosingStop(attempt, observed).stream())
            .min(Comparator.naturalOrder());
    if (state.phase() == JobPhase.STARTING && !gang.running()) {
      Instant deadline = stopAt.filter(placement.startBy()::isAfter).orElse(placement.startBy());
      return new LifecycleStep(state, gang.toCreate(), List.of(), Optional.of(deadline));
    }
    // A new operator keeps the stored message until it has polled the launcher.
    if (state.phase() == JobPhase.RUNNING && observed.progress() == null) {
      return new LifecycleStep(state, List.of(), List.of(), stopAt);
    }
    String problem = attempt.report().problem();
    String message =
        "Attempt %d runs on %s.".formatted(attempt.number(), JobEventBuilder.hosts(placement))
            + withoutCheckpoints(state, placement)
            + (problem == null ? "" : " " + problem);
    JobState next =
        state.with(attempt.started(now)).withPhase(JobPhase.RUNNING, "Running", message);
    return new LifecycleStep(next, List.of(), List.of(), stopAt);
  }

  /** Returns sentences to add if the job would lose its work at a stop that is already planned. */
  private String withoutCheckpoints(JobState state, GangPlacement placement) {
    if (!observed.controls().rerunnable()) {
      return " It may not be rerun, so it fails if it is interrupted.";
    }
    String why = state.work().whyNoCheckpoint();
    if (why == null && (placement.terms().slot() != null || placement.departure() == null)) {
      return "";
    }
    StopDeadlines departure = placement.departure();
    String condition =
        departure == null ? "if it is interrupted" : "unless it ends by " + departure.stopAt();
    String warning = " It can't checkpoint, so it starts again " + condition + ".";
    return why == null ? warning : warning + " " + why;
  }

  private LifecycleStep whileStopping(
      JobState before, ActiveAttempt attempt, ActiveAttempt.Stop stop, GangPodSet gang) {
    Duration slot = attempt.placement().terms().slotLength(timing);
    Instant deleteAt = stop.since();
    if (stop.cause() == null) {
      // Followers that exited normally may have left the leader to copy the results.
      deleteAt =
          deleteAt.plus(gang.anyFailed() ? EXIT_GRACE : slot.multipliedBy(SLOTS_FOR_RESULTS));
    }
    // By then each pod has ended, or its host is known to be lost, or its cleanup is stuck.
    Instant giveUpAt = deleteAt.plus(attempt.timeToLeave(timing)).plus(timing.hostTimeout());
    if (gang.allEnded() || !now.isBefore(giveUpAt)) {
      return ended(before, attempt, stop, gang);
    }

    JobState state = before.with(attempt);
    if (now.isBefore(deleteAt)) {
      return new LifecycleStep(state, List.of(), List.of(), Optional.of(deleteAt));
    }
    if (stop.cause() != null) {
      boolean saves = state.phase() == JobPhase.RUNNING && stop.cause().allowsLastCheckpoint();
      JobPhase phase = saves ? JobPhase.CHECKPOINTING : state.phase();
      state = state.withPhase(phase, ApiValueFormat.of(stop.cause()), stop.message());
    }
    List<ObservedGangPod> live =
        gang.pods().stream().filter(pod -> !pod.ended() && !pod.deleting()).toList();
    return new LifecycleStep(state, List.of(), live, Optional.of(giveUpAt));
  }

  private LifecycleStep ended(
      JobState before, ActiveAttempt attempt, ActiveAttempt.Stop stop, GangPodSet gang) {
    AttemptOutcome outcome = gang.outcome().orElse(null);
    JobState state =
        outcome == null ? before : before.reported(outcome.latest(), outcome.whyNoCheckpoint());
    ActiveAttempt ended = outcome == null ? attempt : attempt.resumed(outcome.restored());
    AttemptTermination end = AttemptStopRules.termination(stop, gang, attempt.report(), now);
    if (end.cause() == TerminationReason.HOST_FAULTY) {
      state = HostFaultRecorder.record(state, attempt.placement().hosts(), gang, observed, now);
    }
    return LifecycleStep.to(new RequeuePolicy(timing, observed).after(state, ended, end, outcome));
  }
}
