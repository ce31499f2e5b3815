package io.nightgrid.scheduler.lifecycle;

import io.nightgrid.protocol.order.StopDeadlines;
import io.nightgrid.protocol.report.AttemptOutcome;
import io.nightgrid.protocol.report.AttemptOutcome.Kind;
import io.nightgrid.scheduler.lifecycle.state.ActiveAttempt;
import io.nightgrid.scheduler.lifecycle.state.AttemptTermination;
import io.nightgrid.scheduler.lifecycle.state.JobPhase;
import io.nightgrid.scheduler.lifecycle.state.ReportedProgress;
import io.nightgrid.scheduler.lifecycle.state.TerminationReason;
import io.nightgrid.scheduler.model.job.AttemptConstraints;
import io.nightgrid.scheduler.model.job.CheckpointSlotSchedule;
import io.nightgrid.scheduler.model.job.SchedulingDecision;
import java.time.Duration;
import java.time.Instant;
import java.util.Optional;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** Decides when an attempt must stop, and why it ended. */
final class AttemptStopRules {
  private AttemptStopRules() {}

  static Optional<ActiveAttempt.Stop> firstReasonToStop(
      JobPhase phase,
      ActiveAttempt attempt,
      GangPodSet gang,
      JobObservation observed,
      Instant now) {
    boolean starting = phase == JobPhase.STARTING;
    return gang.eviction(now)
        .or(() -> hostLost(gang, now))
        .or(() -> requested(attempt, observed, now))
        .or(() -> podDeletedOrEnded(phase, attempt, gang, now))
        .or(() -> tooLongWithoutCheckpoints(attempt, observed, now))
        .or(() -> starting ? failedStart(attempt, gang, observed, now) : Optional.empty());
  }

  /**
   * Returns why the attempt ended. A leader that lost a follower can't know the cause, so what the
   * agents and the operator know takes precedence over its outcome, unless the job has finished.
   */
  static AttemptTermination termination(
      ActiveAttempt.Stop stop, GangPodSet gang, ReportedProgress report, Instant now) {
    AttemptOutcome outcome = gang.outcome().orElse(null);
    if (outcome != null && outcome.kind() == Kind.FINISHED) {
      boolean early = outcome.endedEarlyAtPercent() != null;
      var reason = early ? TerminationReason.ENDED_EARLY : TerminationReason.FINISHED;
      return new AttemptTermination(now, reason, outcome.message(), null);
    }
    // Whatever else has stopped the gang since, the host would fail the next job too.
    if (outcome != null && !outcome.hostFaults().isEmpty()) {
      String host = gang.firstFaultyHost().orElse(null);
      return new AttemptTermination(now, TerminationReason.HOST_FAULTY, outcome.message(), host);
    }
    return interruption(stop, gang, report, now);
  }

  private static AttemptTermination interruption(
      ActiveAttempt.Stop stop, GangPodSet gang, ReportedProgress report, Instant now) {
    AttemptOutcome outcome = gang.outcome().orElse(null);
    // If a start has timed out, an agent's refusal may only be a result of that delay.
    ActiveAttempt.Stop known =
        gang.eviction(now)
            .filter(
                each -> each.cause() == TerminationReason.OWNER_RETURNED || stop.cause() == null)
            .or(() -> stop.cause() == null ? hostLost(gang, now) : Optional.empty())
            .orElse(stop);
    TerminationReason cause = known.cause();
    if (cause != null) {
      // The leader knows what became of the last checkpoint.
      String leader = "";
      if (outcome != null && (outcome.kind() == Kind.STOPPED || cause.allowsLastCheckpoint())) {
        leader = " " + outcome.message();
      }
      String message = withProblem(known.message() + leader, report);
      return new AttemptTermination(now, cause, message, gang.hostThatCaused(cause).orElse(null));
    }
    if (outcome == null) {
      String message = withProblem("The leader ended without saying why.", report);
      return new AttemptTermination(now, TerminationReason.INTERRUPTED, message, null);
    }
    return new AttemptTermination(now, reasonFor(outcome.kind()), outcome.message(), null);
  }

  private static String withProblem(String message, ReportedProgress report) {
    String problem = report.problem();
    boolean told = problem == null || message.contains(problem);
    return (told ? message : message + " Last reported: " + problem).strip();
  }

  /** Stops a job that proves unable to checkpoint, if it can't finish before its departure. */
  private static Optional<ActiveAttempt.Stop> tooLongWithoutCheckpoints(
      ActiveAttempt attempt, JobObservation observed, Instant now) {
    String why = observed.progress() == null ? null : observed.progress().whyNoCheckpoint();
    AttemptConstraints terms = attempt.placement().terms();
    StopDeadlines departure = attempt.placement().departure();
    if (why == null
        || departure == null
        || terms.slot() == null
        || terms.departureCause() == AttemptConstraints.DepartureCause.LIMIT) {
      return Optional.empty();
    }
    return terms.expectedEnd() != null && terms.expectedEnd().isAfter(departure.stopAt())
        ? stop(
            now,
            TerminationReason.CANNOT_CHECKPOINT,
            "The job can't checkpoint, and its spec.runTime doesn't fit before its hosts are due back. "
                + why)
        : Optional.empty();
  }

  /**
   * Returns when the attempt stops because its queue closes. The time is never stored, so a closing
   * that is canceled or postponed stops nothing.
   */
  static Optional<Instant> queueClosingStop(ActiveAttempt attempt, JobObservation observed) {
    if (!(observed.decision() instanceof SchedulingDecision.Continue running)
        || running.attempt() != attempt.number()
        || running.queueCloses() == null) {
      return Optional.empty();
    }
    Instant closes = running.queueCloses();
    AttemptConstraints terms = attempt.placement().terms();
    CheckpointSlotSchedule slot = terms.slot();
    boolean endsInTime =
        Stream.concat(
                Stream.ofNullable(terms.expectedEnd()),
                Stream.ofNullable(attempt.report().estimatedFinish()))
            .anyMatch(end -> !end.isAfter(closes));
    if (slot == null || endsInTime) {
      return Optional.of(closes);
    }
    StopDeadlines departure = attempt.placement().departure();
    Duration timeToLeave =
        slot.peers() && departure != null
            ? Duration.between(departure.stopAt(), departure.goneBy())
            : slot.length();
    return Optional.of(slot.stopAtOrBefore(closes.minus(timeToLeave)));
  }

  private static TerminationReason reasonFor(Kind kind) {
    return switch (kind) {
      case FINISHED -> TerminationReason.FINISHED;
      case FAILED -> TerminationReason.FAILED;
      case LICENSE_DENIED -> TerminationReason.LICENSE_DENIED;
      case INPUT_CHANGED -> TerminationReason.INPUT_CHANGED;
      case STOPPED, INTERRUPTED -> TerminationReason.INTERRUPTED;
    };
  }

  private static Optional<ActiveAttempt.Stop> hostLost(GangPodSet gang, Instant now) {
    return gang.lostHost()
        .map("Host %s stopped answering."::formatted)
        .flatMap(message -> stop(now, TerminationReason.HOST_LOST, message));
  }

  private static Optional<ActiveAttempt.Stop> requested(
      ActiveAttempt attempt, JobObservation observed, Instant now) {
    StopDeadlines departure = attempt.placement().departure();
    if (departure != null && !now.isBefore(departure.stopAt())) {
      return Optional.of(attempt.stopAtDeadline(now));
    }
    if (observed.controls().stop()) {
      return stop(now, TerminationReason.STOPPED, "spec.stop is set.");
    }
    if (observed.controls().suspend()) {
      return stop(now, TerminationReason.SUSPENDED, "spec.suspend is set.");
    }
    return queueClosingStop(attempt, observed)
        .filter(due -> !now.isBefore(due))
        .flatMap(
            due -> stop(now, TerminationReason.QUEUE_CLOSED, "Its queue closes for maintenance."));
  }

  private static Optional<ActiveAttempt.Stop> podDeletedOrEnded(
      JobPhase phase, ActiveAttempt attempt, GangPodSet gang, Instant now) {
    // A running gang has had all its pods, so a missing pod was deleted while no operator watched.
    Stream<String> vanished =
        phase == JobPhase.STARTING
            ? Stream.empty()
            : gang.missing().stream().map(attempt.placement().hosts()::get);
    Stream<String> deleted =
        gang.pods().stream()
            .filter(pod -> pod.deleting() || pod.gone())
            .map(pod -> pod.id().host());
    return Stream.concat(deleted, vanished)
        .findFirst()
        .map("The pod on %s was deleted."::formatted)
        .flatMap(message -> stop(now, TerminationReason.POD_DELETED, message))
        .or(() -> gang.anyEnded() ? stop(now, null, "") : Optional.empty());
  }

  private static Optional<ActiveAttempt.Stop> failedStart(
      ActiveAttempt attempt, GangPodSet gang, JobObservation observed, Instant now) {
    if (observed.refusal() != null) {
      String message = "The job's pods can't be made: " + observed.refusal();
      return stop(now, TerminationReason.PODS_REFUSED, message);
    }
    return gang.running() || now.isBefore(attempt.placement().startBy())
        ? Optional.empty()
        : stop(now, TerminationReason.START_TIMED_OUT, "Not every host started its pod in time.");
  }

  private static Optional<ActiveAttempt.Stop> stop(
      Instant now, @Nullable TerminationReason cause, String message) {
    return Optional.of(new ActiveAttempt.Stop(now, cause, message));
  }
}
