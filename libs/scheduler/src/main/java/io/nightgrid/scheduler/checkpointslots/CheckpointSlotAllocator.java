package io.nightgrid.scheduler.checkpointslots;

import static java.util.Objects.requireNonNullElse;

import io.nightgrid.common.Comparables;
import io.nightgrid.scheduler.model.job.ActiveJob;
import io.nightgrid.scheduler.model.job.CheckpointSlotSchedule;
import io.nightgrid.scheduler.model.site.SchedulerTimings;
import io.nightgrid.scheduler.queue.AdmittedJob;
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
 * Staggers the attempts' access to the checkpoint store, across all pools. There is one lane of
 * checkpoint slots for each writer.
 *
 * <p>A gang that finds an empty lane starts at once, and counts its slots back from its stop. Any
 * other gang starts only at the beginning of a slot that is free in some lane, now and after every
 * interval. Its restore, its checkpoints and its stop all fall in those slots.
 */
public final class CheckpointSlotAllocator {
  /** Beyond this interval, further gangs wait, so that running gangs don't risk even more work. */
  private static final Duration MAX_INTERVAL = Duration.ofHours(4);

  private final SchedulerTimings timing;
  private final CheckpointStoreLoad load;
  private final Instant now;
  private final int writers;
  private final NavigableMap<Integer, List<CheckpointSlotSchedule>> lanes = new TreeMap<>();
  private final Set<Request> refused = new HashSet<>();

  /** The start of the current slot. Shared slots lie on a grid, so they leave no unusable gaps. */
  private final Instant currentSlot;

  private int firstEmpty;

  /** Left to empty for a job whose long slot fits in no gap. Later jobs don't join this lane. */
  private @Nullable Integer drainingLane;

  public CheckpointSlotAllocator(
      List<ActiveJob> active,
      CheckpointStoreLoad load,
      int writers,
      SchedulerTimings timing,
      Instant now) {
    this.timing = timing;
    this.load = load;
    this.now = now;
    this.writers = writers;
    this.currentSlot = onGrid(now);
    active.stream()
        .map(job -> job.placement().terms().slot())
        .filter(Objects::nonNull)
        .forEach(this::add);
  }

  public Duration length(AdmittedJob job) {
    return timing.slotLengthFor(job.checkpoints() ? job.job().history().checkpointTook() : null);
  }

  /** Returns how long the job needs hosts for a start to be worthwhile; null if unknown. */
  public @Nullable Duration minDuration(AdmittedJob job) {
    Duration length = length(job);
    if (!job.checkpoints()) {
      return job.runTimeLeft().map(length::plus).orElse(null);
    }
    Duration run =
        job.runTimeLeft()
            .filter(left -> left.compareTo(timing.shortestRun()) < 0)
            .orElse(timing.shortestRun());
    Duration untilStop = job.job().history().checkpointTook() == null ? run : run.plus(length);
    return length.plus(load.crowded() ? Comparables.max(untilStop, interval(job)) : untilStop);
  }

  /**
   * Allocates checkpoint slots for a job that starts now, if any are free.
   *
   * @param stop the best time for the job's last checkpoint to begin
   * @param goneBy when the last checkpoint must be over
   */
  public Optional<CheckpointSlotSchedule> allocate(
      AdmittedJob job, @Nullable Instant stop, Instant goneBy) {
    var request =
        new Request(job.job().options().checkpointEvery(), interval(job), length(job), goneBy);
    Optional<CheckpointSlotSchedule> slot =
        firstEmpty < writers ? Optional.of(inEmptyLane(request, stop)) : inSharedLane(request);
    slot.ifPresent(this::add);
    return slot;
  }

  /** Returns when the next slot begins, if a job waits for one. */
  public Optional<Instant> nextSlotIfAwaited() {
    return refused.isEmpty()
        ? Optional.empty()
        : Optional.of(currentSlot.plus(timing.slotLength()));
  }

  private CheckpointSlotSchedule inEmptyLane(Request request, @Nullable Instant stop) {
    Instant at = requireNonNullElse(stop, now);
    return load.crowded()
        ? slot(
            request, firstEmpty, slotJustBegan() ? currentSlot : now, onGrid(at), request.every())
        : slot(request, firstEmpty, now, at, request.asked());
  }

  private Optional<CheckpointSlotSchedule> inSharedLane(Request request) {
    if (slotJustBegan() && !refused.contains(request)) {
      Duration maxInterval = maxAcceptableInterval(request);
      Optional<CheckpointSlotSchedule> slot = freeAt(currentSlot, request, maxInterval);
      if (slot.isPresent()) {
        return slot;
      }
      if (drainingLane == null
          && request.length().compareTo(timing.slotLength()) > 0
          && !everFree(request, maxInterval)) {
        drainingLane = Collections.min(lanes.keySet(), Comparator.comparingDouble(this::laneLoad));
      }
    }
    refused.add(request);
    return Optional.empty();
  }

  private double laneLoad(int lane) {
    return lanes.getOrDefault(lane, List.of()).stream()
        .mapToDouble(CheckpointSlotSchedule::load)
        .sorted()
        .sum();
  }

  /**
   * Returns twice the requested interval, or more if no slot within that would ever be free.
   * Otherwise a job that checkpoints far more often than the rest would hold its hosts and never
   * start.
   */
  private Duration maxAcceptableInterval(Request request) {
    Duration longestInUse =
        lanes.values().stream()
            .flatMap(List::stream)
            .map(CheckpointSlotSchedule::every)
            .reduce(Duration.ZERO, Comparables::max);
    Duration cap = Comparables.min(longestInUse, MAX_INTERVAL);
    Duration maxInterval = request.every().multipliedBy(2);
    while (maxInterval.compareTo(cap) < 0 && !everFree(request, maxInterval)) {
      maxInterval = Comparables.min(maxInterval.multipliedBy(2), cap);
    }
    return maxInterval;
  }

  private boolean everFree(Request request, Duration maxInterval) {
    return Stream.iterate(
            currentSlot, currentSlot.plus(maxInterval)::isAfter, at -> at.plus(timing.slotLength()))
        .anyMatch(at -> freeAt(at, request, maxInterval).isPresent());
  }

  private Optional<CheckpointSlotSchedule> freeAt(
      Instant at, Request request, Duration maxInterval) {
    for (Map.Entry<Integer, List<CheckpointSlotSchedule>> lane : lanes.entrySet()) {
      List<CheckpointSlotSchedule> others = lane.getValue();
      for (Duration every : List.of(request.every(), inStepWith(others, request.every()))) {
        CheckpointSlotSchedule slot = slot(request, lane.getKey(), at, at, every);
        if (!lane.getKey().equals(drainingLane)
            && every.compareTo(maxInterval) <= 0
            && !at.plus(every).plus(slot.length()).isAfter(request.goneBy())
            && others.stream().noneMatch(other -> conflicts(slot, other))) {
          return Optional.of(slot);
        }
      }
    }
    return Optional.empty();
  }

  private static boolean conflicts(CheckpointSlotSchedule slot, CheckpointSlotSchedule other) {
    return other.restoreAt().plus(other.length()).isAfter(slot.restoreAt()) || slot.overlaps(other);
  }

  /** Returns an interval, no shorter than wanted, that never drifts into the lane's slots. */
  private static Duration inStepWith(List<CheckpointSlotSchedule> lane, Duration wanted) {
    Duration every = Collections.max(lane.stream().map(CheckpointSlotSchedule::every).toList());
    while (every.compareTo(wanted) < 0) {
      every = every.multipliedBy(2);
    }
    return every;
  }

  /** Returns the interval in whole slots. Doubling keeps gangs of different ages in step. */
  private Duration interval(AdmittedJob job) {
    Duration unit = timing.slotLength();
    // A start needs time for one interval, so a longer one could keep the job from every window.
    Duration requested = Comparables.min(job.job().options().checkpointEvery(), MAX_INTERVAL);
    Duration every =
        Comparables.max(length(job), unit.multipliedBy(requested.toMillis() / unit.toMillis()));
    for (int times = 0;
        times < load.doublings() && every.multipliedBy(2).compareTo(MAX_INTERVAL) <= 0;
        times++) {
      every = every.multipliedBy(2);
    }
    return every;
  }

  /** A restore that began much later would run into the next gang's slot. */
  private boolean slotJustBegan() {
    return now.isBefore(currentSlot.plus(timing.slotMargin()));
  }

  private Instant onGrid(Instant instant) {
    return instant.minusMillis(
        Math.floorMod(instant.toEpochMilli(), timing.slotLength().toMillis()));
  }

  private CheckpointSlotSchedule slot(
      Request request, int lane, Instant restoreAt, Instant at, Duration every) {
    boolean crowded = load.crowded() || firstEmpty >= writers;
    return new CheckpointSlotSchedule(
        lane, restoreAt, at, every, request.length(), request.asked(), crowded);
  }

  /** If writers have been removed, the slots of their lanes count against the remaining ones. */
  private void add(CheckpointSlotSchedule slot) {
    lanes.computeIfAbsent(slot.lane() % writers, lane -> new ArrayList<>()).add(slot);
    while (lanes.containsKey(firstEmpty)) {
      firstEmpty++;
    }
  }

  private record Request(Duration asked, Duration every, Duration length, Instant goneBy) {}
}
