package io.nightgrid.core.scheduling;

import static java.util.Objects.requireNonNullElse;

import io.nightgrid.core.model.ActiveJob;
import io.nightgrid.core.model.Slot;
import io.nightgrid.core.model.Timing;
import java.time.Duration;
import java.time.Instant;
import java.util.ArrayList;
import java.util.Collections;
import java.util.Comparator;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.NavigableMap;
import java.util.Objects;
import java.util.Optional;
import java.util.Set;
import java.util.TreeMap;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/**
 * Gives attempts their turns at the store, across all pools. There is one lane for each writer.
 *
 * <p>A gang that finds an empty lane starts at once, and counts its turns back from its stop. Any
 * other starts only as a turn begins that is free in some lane, now and every interval after. Its
 * restore, its checkpoints and its stop all fall on those turns.
 */
final class Slots {
  /** Past this, it is better that further gangs wait than that all risk so much work. */
  private static final Duration LONGEST_STRETCH = Duration.ofHours(4);

  private final Timing timing;
  private final StoreLoad load;
  private final Instant now;
  private final int writers;
  private final NavigableMap<Integer, List<Slot>> lanes = new TreeMap<>();
  private final Set<Request> refused = new HashSet<>();

  /** Shared turns lie on a grid of whole slots, so that they leave no slivers between them. */
  private final Instant turn;

  private int firstEmpty;

  /** Left to empty for a job whose long slot fits in no gap. No job behind that one joins it. */
  private @Nullable Integer keptLane;

  Slots(List<ActiveJob> active, StoreLoad load, int writers, Timing timing, Instant now) {
    this.timing = timing;
    this.load = load;
    this.now = now;
    this.writers = writers;
    this.turn = onGrid(now);
    active.stream()
        .map(job -> job.placement().terms().slot())
        .filter(Objects::nonNull)
        .forEach(this::add);
  }

  Duration length(Candidate job) {
    return timing.slotFor(job.checkpoints() ? job.job().past().checkpointTook() : null);
  }

  /** Returns how long the job needs hosts for a start to pay, or null if there is no telling. */
  @Nullable Duration shortestStay(Candidate job) {
    Duration length = length(job);
    if (!job.checkpoints()) {
      return job.runTimeLeft().map(length::plus).orElse(null);
    }
    Duration run =
        job.runTimeLeft()
            .filter(left -> left.compareTo(timing.shortestRun()) < 0)
            .orElse(timing.shortestRun());
    Duration untilStop = job.job().past().checkpointTook() == null ? run : run.plus(length);
    return length.plus(load.crowded() ? longer(untilStop, interval(job)) : untilStop);
  }

  /**
   * Books turns for a job that starts now, if there are any.
   *
   * @param stop when it would best begin its last checkpoint
   * @param goneBy when that must be over
   */
  Optional<Slot> take(Candidate job, @Nullable Instant stop, Instant goneBy) {
    var request =
        new Request(job.job().wish().checkpointEvery(), interval(job), length(job), goneBy);
    Optional<Slot> slot =
        firstEmpty < writers ? Optional.of(alone(request, stop)) : shared(request);
    slot.ifPresent(this::add);
    return slot;
  }

  /** Returns when the next turn begins, if a job waits for one. */
  Optional<Instant> nextChance() {
    return refused.isEmpty() ? Optional.empty() : Optional.of(turn.plus(timing.slotLength()));
  }

  private Slot alone(Request request, @Nullable Instant stop) {
    Instant at = requireNonNullElse(stop, now);
    return load.crowded()
        ? slot(request, firstEmpty, turnIsFresh() ? turn : now, onGrid(at), request.every())
        : slot(request, firstEmpty, now, at, request.asked());
  }

  private Optional<Slot> shared(Request request) {
    if (turnIsFresh() && !refused.contains(request)) {
      Duration longest = longestToTake(request);
      Optional<Slot> slot = freeAt(turn, request, longest);
      if (slot.isPresent()) {
        return slot;
      }
      if (keptLane == null
          && request.length().compareTo(timing.slotLength()) > 0
          && !everFree(request, longest)) {
        keptLane = Collections.min(lanes.keySet(), Comparator.comparingDouble(this::booked));
      }
    }
    refused.add(request);
    return Optional.empty();
  }

  private double booked(int lane) {
    return lanes.getOrDefault(lane, List.of()).stream().mapToDouble(Slot::load).sorted().sum();
  }

  /**
   * Returns twice the wanted interval, or more if no wait would bring a turn within that. Otherwise
   * a job that checkpoints far more often than the rest would hold its hosts and never start.
   */
  private Duration longestToTake(Request request) {
    Duration rarest =
        lanes.values().stream()
            .flatMap(List::stream)
            .map(Slot::every)
            .reduce(Duration.ZERO, Slots::longer);
    Duration most = shorter(rarest, LONGEST_STRETCH);
    Duration longest = request.every().multipliedBy(2);
    while (longest.compareTo(most) < 0 && !everFree(request, longest)) {
      longest = shorter(longest.multipliedBy(2), most);
    }
    return longest;
  }

  private boolean everFree(Request request, Duration longest) {
    return Stream.iterate(turn, turn.plus(longest)::isAfter, at -> at.plus(timing.slotLength()))
        .anyMatch(at -> freeAt(at, request, longest).isPresent());
  }

  private Optional<Slot> freeAt(Instant at, Request request, Duration longest) {
    for (Map.Entry<Integer, List<Slot>> lane : lanes.entrySet()) {
      List<Slot> others = lane.getValue();
      for (Duration every : List.of(request.every(), inStepWith(others, request.every()))) {
        Slot slot = slot(request, lane.getKey(), at, at, every);
        if (!lane.getKey().equals(keptLane)
            && every.compareTo(longest) <= 0
            && !at.plus(every).plus(slot.length()).isAfter(request.goneBy())
            && others.stream().noneMatch(other -> clash(slot, other))) {
          return Optional.of(slot);
        }
      }
    }
    return Optional.empty();
  }

  private static boolean clash(Slot slot, Slot other) {
    return other.restoreAt().plus(other.length()).isAfter(slot.restoreAt()) || slot.meets(other);
  }

  /** Returns an interval, no shorter than wanted, whose turns don't drift into the lane's. */
  private static Duration inStepWith(List<Slot> lane, Duration wanted) {
    Duration every = lane.stream().map(Slot::every).max(Comparator.naturalOrder()).orElseThrow();
    while (every.compareTo(wanted) < 0) {
      every = every.multipliedBy(2);
    }
    return every;
  }

  /** Returns the interval in whole slots. Doubling keeps gangs of different ages in step. */
  private Duration interval(Candidate job) {
    Duration unit = timing.slotLength();
    // A start needs time for one interval, so a longer one could keep the job from every window.
    Duration asked = shorter(job.job().wish().checkpointEvery(), LONGEST_STRETCH);
    Duration every = longer(length(job), unit.multipliedBy(asked.toMillis() / unit.toMillis()));
    for (int times = 0;
        times < load.doublings() && every.multipliedBy(2).compareTo(LONGEST_STRETCH) <= 0;
        times++) {
      every = every.multipliedBy(2);
    }
    return every;
  }

  /** A restore that began much later would run into the next gang's turn. */
  private boolean turnIsFresh() {
    return now.isBefore(turn.plus(timing.slotMargin()));
  }

  private Instant onGrid(Instant instant) {
    return instant.minusMillis(
        Math.floorMod(instant.toEpochMilli(), timing.slotLength().toMillis()));
  }

  private Slot slot(Request request, int lane, Instant restoreAt, Instant at, Duration every) {
    return new Slot(
        lane,
        restoreAt,
        at,
        every,
        request.length(),
        request.asked(),
        load.crowded() || firstEmpty >= writers);
  }

  /** A lane that has been configured away still takes its part of those that are left. */
  private void add(Slot slot) {
    lanes.computeIfAbsent(slot.lane() % writers, lane -> new ArrayList<>()).add(slot);
    while (lanes.containsKey(firstEmpty)) {
      firstEmpty++;
    }
  }

  private static Duration longer(Duration one, Duration other) {
    return one.compareTo(other) >= 0 ? one : other;
  }

  private static Duration shorter(Duration one, Duration other) {
    return one.compareTo(other) <= 0 ? one : other;
  }

  private record Request(Duration asked, Duration every, Duration length, Instant goneBy) {}
}
