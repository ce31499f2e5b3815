package io.nightgrid.core.lifecycle;

import io.nightgrid.core.model.Slot;
import io.nightgrid.core.model.Terms;
import io.nightgrid.core.model.Verdict;
import io.nightgrid.protocol.order.StopDeadlines;
import io.nightgrid.protocol.report.AttemptOutcome;
import java.time.Instant;
import java.util.Optional;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** Decides when an attempt begins to end, and why it did. */
final class Stops {
  private Stops() {}

  /** Returns the first reason to stop, if there is any. */
  static Optional<Attempt.Stop> due(
      Phase phase, Attempt attempt, Gang gang, Observation seen, Instant now) {
    return gang.eviction(now)
        .or(() -> lost(gang, now))
        .or(() -> ordered(attempt, seen, now))
        .or(() -> byPods(phase, attempt, gang, now))
        .or(() -> tooLongWithoutCheckpoints(attempt, seen, now))
        .or(
            () ->
                phase == Phase.STARTING ? failedStart(attempt, gang, seen, now) : Optional.empty());
  }

  /**
   * Returns why the attempt ended. A leader that lost a follower can't know why, so what agents and
   * the operator know comes before its word, unless the job is finished.
   */
  static End end(Attempt.Stop stop, Gang gang, Report report, Instant now) {
    Optional<AttemptOutcome> outcome = gang.outcome();
    if (outcome.filter(each -> each.kind() == AttemptOutcome.Kind.FINISHED).isPresent()) {
      boolean early = outcome.get().endedEarlyAtPercent() != null;
      return new End(now, early ? Ending.ENDED_EARLY : Ending.FINISHED, outcome.get().message());
    }
    // A gang that is released for a late start may have been refused for that same lateness.
    Attempt.Stop known =
        gang.eviction(now)
            .filter(each -> each.cause() == Ending.OWNER_RETURNED || stop.cause() == null)
            .or(() -> stop.cause() == null ? lost(gang, now) : Optional.empty())
            .orElse(stop);
    Ending cause = known.cause();
    if (cause != null) {
      // The leader knows what became of the last checkpoint.
      String leader =
          outcome
              .filter(each -> each.kind() == AttemptOutcome.Kind.STOPPED || cause.orderly())
              .map(each -> " " + each.message())
              .orElse("");
      return new End(now, cause, withProblem(known.message() + leader, report));
    }
    return outcome
        .map(each -> new End(now, ending(each.kind()), each.message()))
        .orElseGet(
            () ->
                new End(
                    now,
                    Ending.INTERRUPTED,
                    withProblem("The leader ended without saying why.", report)));
  }

  private static String withProblem(String message, Report report) {
    String problem = report.problem();
    return (problem == null || message.contains(problem)
            ? message
            : message + " Last reported: " + problem)
        .strip();
  }

  /** Gives back hosts that were planned for a job that checkpoints, if the run would be lost. */
  private static Optional<Attempt.Stop> tooLongWithoutCheckpoints(
      Attempt attempt, Observation seen, Instant now) {
    String why = seen.progress() == null ? null : seen.progress().whyNoCheckpoint();
    Terms terms = attempt.placement().terms();
    StopDeadlines departure = attempt.placement().departure();
    if (why == null
        || departure == null
        || terms.slot() == null
        || terms.leaveFor() == Terms.Leave.LIMIT) {
      return Optional.empty();
    }
    return terms.expectedEnd() != null && terms.expectedEnd().isAfter(departure.stopAt())
        ? stop(
            now,
            Ending.CANNOT_CHECKPOINT,
            "The job can't checkpoint, and its spec.runTime doesn't fit before its hosts are due back. "
                + why)
        : Optional.empty();
  }

  /**
   * Returns when the attempt stops for the closing of its queue. That is never stored, so a closing
   * that is called off or put back stops nothing.
   */
  static Optional<Instant> forMaintenance(Attempt attempt, Observation seen) {
    if (!(seen.verdict() instanceof Verdict.Continue standing)
        || standing.attempt() != attempt.number()
        || standing.queueCloses() == null) {
      return Optional.empty();
    }
    Instant closes = standing.queueCloses();
    Terms terms = attempt.placement().terms();
    Slot slot = terms.slot();
    boolean endsInTime =
        Stream.concat(
                Stream.ofNullable(terms.expectedEnd()),
                Stream.ofNullable(attempt.report().estimatedFinish()))
            .anyMatch(end -> !end.isAfter(closes));
    if (slot == null || endsInTime) {
      return Optional.of(closes);
    }
    Instant last = closes.minus(slot.length());
    return Optional.of(slot.crowded() ? slot.turnUpTo(last) : last);
  }

  private static Ending ending(AttemptOutcome.Kind kind) {
    return switch (kind) {
      case FINISHED -> Ending.FINISHED;
      case FAILED -> Ending.FAILED;
      case LICENSE_DENIED -> Ending.LICENSE_DENIED;
      case INPUT_CHANGED -> Ending.INPUT_CHANGED;
      case STOPPED, INTERRUPTED -> Ending.INTERRUPTED;
    };
  }

  private static Optional<Attempt.Stop> lost(Gang gang, Instant now) {
    return gang.lostHost()
        .flatMap(host -> stop(now, Ending.HOST_LOST, "Host %s stopped answering.".formatted(host)));
  }

  private static Optional<Attempt.Stop> ordered(Attempt attempt, Observation seen, Instant now) {
    StopDeadlines departure = attempt.placement().departure();
    if (departure != null && !now.isBefore(departure.stopAt())) {
      return Optional.of(attempt.timeUp(now));
    }
    if (seen.requests().stop()) {
      return stop(now, Ending.STOPPED, "spec.stop is set.");
    }
    if (seen.requests().suspend()) {
      return stop(now, Ending.SUSPENDED, "spec.suspend is set.");
    }
    return forMaintenance(attempt, seen)
        .filter(due -> !now.isBefore(due))
        .flatMap(due -> stop(now, Ending.QUEUE_CLOSED, "Its queue closes for maintenance."));
  }

  private static Optional<Attempt.Stop> byPods(
      Phase phase, Attempt attempt, Gang gang, Instant now) {
    // A running gang has had all its pods, so one that isn't known went while no operator watched.
    Stream<String> vanished =
        phase == Phase.STARTING
            ? Stream.empty()
            : gang.missing().stream().map(attempt.placement().hosts()::get);
    Stream<String> deleted =
        gang.pods().stream()
            .filter(pod -> pod.deleting() || pod.gone())
            .map(pod -> pod.seat().host());
    return Stream.concat(deleted, vanished)
        .findFirst()
        .flatMap(
            host -> stop(now, Ending.POD_DELETED, "The pod on %s was deleted.".formatted(host)))
        .or(() -> gang.anyEnded() ? stop(now, null, "") : Optional.empty());
  }

  private static Optional<Attempt.Stop> failedStart(
      Attempt attempt, Gang gang, Observation seen, Instant now) {
    if (seen.refusal() != null) {
      return stop(now, Ending.PODS_REFUSED, "The job's pods can't be made: " + seen.refusal());
    }
    return gang.running() || now.isBefore(attempt.placement().startBy())
        ? Optional.empty()
        : stop(now, Ending.START_TIMED_OUT, "Not every host started its pod in time.");
  }

  private static Optional<Attempt.Stop> stop(Instant now, @Nullable Ending cause, String message) {
    return Optional.of(new Attempt.Stop(now, cause, message));
  }
}
