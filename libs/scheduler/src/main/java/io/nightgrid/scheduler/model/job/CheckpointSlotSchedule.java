package io.nightgrid.scheduler.model.job;

import java.time.Duration;
import java.time.Instant;

/**
 * An attempt's turns at the store. A lane stands for one writer: the turns of the attempts in a
 * lane never overlap.
 *
 * @param restoreAt when its first turn began, which need not be in step with the others
 * @param at when one of its other turns begins; the rest are whole multiples of {@code every} away
 * @param requestedInterval the interval that the job asked for
 * @param crowded whether more gangs than writers were expected when it was given
 */
public record CheckpointSlotSchedule(
    int lane,
    Instant restoreAt,
    Instant at,
    Duration every,
    Duration length,
    Duration requestedInterval,
    boolean crowded) {

  /** Returns the start of the last turn that begins at or before the instant. */
  public Instant slotAtOrBefore(Instant instant) {
    return instant.minusMillis(
        Math.floorMod(Duration.between(at, instant).toMillis(), every.toMillis()));
  }

  /** Returns the start of the first turn that begins at or after the instant. */
  public Instant slotAtOrAfter(Instant instant) {
    return instant.plusMillis(
        Math.floorMod(Duration.between(instant, at).toMillis(), every.toMillis()));
  }

  /** Returns whether the periodic turns of the two ever overlap. */
  public boolean overlaps(CheckpointSlotSchedule other) {
    // The distances between their turns are all the same, modulo this.
    long step = greatestCommonDivisor(every.toMillis(), other.every.toMillis());
    long distance = Math.floorMod(other.at.toEpochMilli() - at.toEpochMilli(), step);
    return distance < length.toMillis() || step - distance < other.length.toMillis();
  }

  /** Returns how many times longer the interval is than the job asked for. */
  public double stretch() {
    return Math.max(1, (double) every.toMillis() / (double) requestedInterval.toMillis());
  }

  /** Returns the share of its lane that it takes. */
  public double load() {
    return Math.min(1, (double) length.toMillis() / (double) every.toMillis());
  }

  private static long greatestCommonDivisor(long one, long other) {
    return other == 0 ? one : greatestCommonDivisor(other, one % other);
  }
}
