package io.nightgrid.scheduler.model.job;

import java.time.Duration;
import java.time.Instant;
import org.jspecify.annotations.Nullable;

/**
 * The times at which an attempt may use the checkpoint store.
 *
 * @param restoreAt when the first slot began, which need not be in step with the others
 * @param at when one of the periodic slots begins; the rest are whole multiples of {@code every}
 *     away
 * @param requestedInterval the interval that the job asked for
 * @param crowded whether more gangs than writers were expected when the slots were allocated
 * @param lastAt no periodic slot begins after this instant; null if only the stop ends them
 * @param peers whether its hosts copy dumps to each other at the requested interval
 */
public record CheckpointSlotSchedule(
    Instant restoreAt,
    Instant at,
    Duration every,
    Duration length,
    Duration requestedInterval,
    boolean crowded,
    @Nullable Instant lastAt,
    boolean peers) {

  public Instant slotAtOrBefore(Instant instant) {
    return instant.minusMillis(
        Math.floorMod(Duration.between(at, instant).toMillis(), every.toMillis()));
  }

  public Instant slotAtOrAfter(Instant instant) {
    return instant.plusMillis(
        Math.floorMod(Duration.between(instant, at).toMillis(), every.toMillis()));
  }

  /**
   * Returns when a gang stops that must begin to by then. In a crowded store it takes one of its
   * own slots, unless it has peers, since its slots are then hours apart.
   */
  public Instant stopAtOrBefore(Instant latest) {
    return crowded && !peers ? slotAtOrBefore(latest) : latest;
  }

  /** Returns the time between checkpoints, whether they go to the store or to peers. */
  public Duration checkpointInterval() {
    return peers ? requestedInterval : every;
  }

  /** Returns how many times longer the interval is than the job asked for. */
  public double stretch() {
    return Math.max(
        1, (double) checkpointInterval().toMillis() / (double) requestedInterval.toMillis());
  }

  /** Returns the share of one writer's time that the schedule takes. */
  public double load() {
    return loadOf(length, every);
  }

  /** Returns the share of one writer's time that slots of this length and interval take. */
  public static double loadOf(Duration length, Duration every) {
    return Math.min(1, (double) length.toMillis() / (double) every.toMillis());
  }
}
