package io.nightgrid.scheduler.model.job;

import java.time.Duration;
import java.time.Instant;

/**
 * The times at which an attempt may use the checkpoint store. A lane stands for one writer: the
 * slots of the attempts in a lane never overlap.
 *
 * @param restoreAt when the first slot began, which need not be in step with the others
 * @param at when one of the periodic slots begins; the rest are whole multiples of {@code every}
 *     away
 * @param requestedInterval the interval that the job asked for
 * @param crowded whether more gangs than writers were expected when the slots were allocated
 */
public record CheckpointSlotSchedule(
    int lane,
    Instant restoreAt,
    Instant at,
    Duration every,
    Duration length,
    Duration requestedInterval,
    boolean crowded) {

  public Instant slotAtOrBefore(Instant instant) {
    return instant.minusMillis(
        Math.floorMod(Duration.between(at, instant).toMillis(), every.toMillis()));
  }

  public Instant slotAtOrAfter(Instant instant) {
    return instant.plusMillis(
        Math.floorMod(Duration.between(instant, at).toMillis(), every.toMillis()));
  }

  public boolean overlaps(CheckpointSlotSchedule other) {
    // The distances between the two schedules' slots are all equal, modulo this step.
    long step = greatestCommonDivisor(every.toMillis(), other.every.toMillis());
    long distance = Math.floorMod(other.at.toEpochMilli() - at.toEpochMilli(), step);
    return distance < length.toMillis() || step - distance < other.length.toMillis();
  }

  /** Returns how many times longer the interval is than the job asked for. */
  public double stretch() {
    return Math.max(1, (double) every.toMillis() / (double) requestedInterval.toMillis());
  }

  /** Returns the share of its lane's time that the schedule takes. */
  public double load() {
    return Math.min(1, (double) length.toMillis() / (double) every.toMillis());
  }

  private static long greatestCommonDivisor(long one, long other) {
    return other == 0 ? one : greatestCommonDivisor(other, one % other);
  }
}
