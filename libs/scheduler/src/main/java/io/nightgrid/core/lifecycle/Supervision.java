package io.nightgrid.core.lifecycle;

import io.nightgrid.core.model.Placement;
import io.nightgrid.core.model.Slot;
import io.nightgrid.core.model.Terms;
import io.nightgrid.core.model.Timing;
import io.nightgrid.core.model.Verdict;
import io.nightgrid.core.model.Words;
import io.nightgrid.protocol.order.StopDeadlines;
import io.nightgrid.protocol.report.AttemptOutcome;
import io.nightgrid.protocol.report.AttemptProgress;
import java.time.Duration;
import java.time.Instant;
import java.util.Comparator;
import java.util.List;
import java.util.Optional;
import java.util.Set;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** Takes an attempt that holds hosts one step further. */
final class Supervision {
  /** Launchers that have lost a member leave within this time, and know best why they do. */
  private static final Duration LINGER = Duration.ofSeconds(5);

  /** Final results can be many times the size of what one checkpoint adds. */
  private static final int SLOTS_FOR_RESULTS = 5;

  private final Timing timing;
  private final Observation seen;
  private final Instant now;

  Supervision(Timing timing, Observation seen, Instant now) {
    this.timing = timing;
    this.seen = seen;
    this.now = now;
  }

  Step next(JobState stored, Attempt active) {
    Verdict.Continue standing =
        seen.verdict() instanceof Verdict.Continue verdict && verdict.attempt() == active.number()
            ? verdict
            : new Verdict.Continue(active.number(), null, Set.of());
    Attempt attempt =
        due(
            due(Gang.located(active, seen.pods()), standing.closes(), Terms.Leave.WINDOW),
            standing.recalledAt(),
            Terms.Leave.RESERVATION);
    JobState state = stored;
    if (seen.progress() != null) {
      attempt = attempt.resumed(seen.progress().restored()).reporting(seen.progress(), now);
      state = progressed(state, seen.progress());
    }

    var gang = new Gang(attempt, seen.pods(), standing.lostHosts());
    Attempt.Stop stop =
        attempt.stop() != null
            ? attempt.stop()
            : Stops.due(state.phase(), attempt, gang, seen, now).orElse(null);
    return stop == null
        ? underWay(state.with(attempt), attempt, gang)
        : ending(state, attempt.stopping(stop), stop, gang);
  }

  /** Moves the departure earlier if the hosts are now due back before it. */
  private Attempt due(Attempt attempt, @Nullable Instant dueBack, Terms.Leave cause) {
    Placement placement = attempt.placement();
    StopDeadlines planned = placement.departure();
    if (planned == null || dueBack == null) {
      return attempt;
    }
    StopDeadlines moved = planned.closingAt(dueBack, now, placement.terms().slotLength(timing));
    if (moved.equals(planned)) {
      return attempt;
    }
    Slot slot = placement.terms().slot();
    if (slot != null && slot.crowded() && !slot.turnUpTo(moved.stopAt()).isBefore(now)) {
      moved = new StopDeadlines(slot.turnUpTo(moved.stopAt()), moved.goneBy());
    }
    return attempt.placed(placement.leaving(moved, cause));
  }

  /** Whole percents keep the writes for progress to a hundred in an attempt. */
  private static JobState progressed(JobState before, AttemptProgress progress) {
    JobState state = before.reported(progress.latest(), progress.whyNoCheckpoint());
    Integer percent =
        progress.percentDone() == null
            ? null
            : Math.max(0, Math.min(100, progress.percentDone().intValue()));
    return percent == null ? state : state.with(state.work().at(percent));
  }

  private Step underWay(JobState state, Attempt attempt, Gang gang) {
    Placement placement = attempt.placement();
    Optional<Instant> stopAt =
        Stream.concat(
                Stream.ofNullable(placement.departure()).map(StopDeadlines::stopAt),
                Stops.forMaintenance(attempt, seen).stream())
            .min(Comparator.naturalOrder());
    if (state.phase() == Phase.STARTING && !gang.running()) {
      Instant deadline = stopAt.filter(placement.startBy()::isAfter).orElse(placement.startBy());
      return new Step(state, gang.due(), List.of(), Optional.of(deadline));
    }
    // Until it has polled, a new operator knows no better than what is stored.
    if (state.phase() == Phase.RUNNING && seen.progress() == null) {
      return new Step(state, List.of(), List.of(), stopAt);
    }
    String problem = attempt.report().problem();
    String message =
        "Attempt %d runs on %s.".formatted(attempt.number(), Story.hosts(placement))
            + withoutCheckpoints(state, placement)
            + (problem == null ? "" : " " + problem);
    return new Step(
        state.with(attempt.started(now)).in(Phase.RUNNING, "Running", message),
        List.of(),
        List.of(),
        stopAt);
  }

  /** Returns sentences to add if the job would lose its work at a stop that is already planned. */
  private static String withoutCheckpoints(JobState state, Placement placement) {
    String why = state.work().whyNoCheckpoint();
    if (why == null && (placement.terms().slot() != null || placement.departure() == null)) {
      return "";
    }
    return Optional.ofNullable(placement.departure())
            .map(
                departure ->
                    " It can't checkpoint, so it starts again unless it ends by %s."
                        .formatted(departure.stopAt()))
            .orElse(" It can't checkpoint, so it starts again if it is interrupted.")
        + (why == null ? "" : " " + why);
  }

  private Step ending(JobState before, Attempt attempt, Attempt.Stop stop, Gang gang) {
    Duration slot = attempt.placement().terms().slotLength(timing);
    Instant deleteAt = stop.since();
    if (stop.cause() == null) {
      // Followers that left in good order may have left the leader to copy the results.
      deleteAt = deleteAt.plus(gang.broken() ? LINGER : slot.multipliedBy(SLOTS_FOR_RESULTS));
    }
    // By then a pod has ended, or its host has been found lost, or its clean-up is stuck.
    Instant giveUpAt = deleteAt.plus(slot).plus(timing.hostTimeout());
    if (gang.over() || !now.isBefore(giveUpAt)) {
      Optional<AttemptOutcome> outcome = gang.outcome();
      JobState state =
          new Requeue(timing, seen)
              .after(
                  outcome
                      .map(each -> before.reported(each.latest(), each.whyNoCheckpoint()))
                      .orElse(before),
                  attempt.resumed(outcome.map(AttemptOutcome::restored).orElse(null)),
                  Stops.end(stop, gang, attempt.report(), now),
                  outcome.orElse(null));
      return Step.to(state);
    }

    JobState state = before.with(attempt);
    if (now.isBefore(deleteAt)) {
      return new Step(state, List.of(), List.of(), Optional.of(deleteAt));
    }
    if (stop.cause() != null) {
      state =
          state.in(
              phaseWhileStopping(state.phase(), stop.cause()),
              Words.of(stop.cause()),
              stop.message());
    }
    List<GangPod> live =
        gang.pods().stream().filter(pod -> !pod.ended() && !pod.deleting()).toList();
    return new Step(state, List.of(), live, Optional.of(giveUpAt));
  }

  private static Phase phaseWhileStopping(Phase phase, Ending cause) {
    return phase == Phase.RUNNING && cause.orderly() ? Phase.CHECKPOINTING : phase;
  }
}
