package io.nightgrid.protocol.order;

import io.nightgrid.common.Comparables;
import java.time.Duration;
import java.time.Instant;

/**
 * When a gang must stop, and when it must be gone from its hosts.
 *
 * @param stopAt when it is asked to checkpoint and stop
 * @param goneBy when whatever still runs is killed
 */
public record StopDeadlines(Instant stopAt, Instant goneBy) {
  /** Beyond this, the hosts are of more use to other jobs. */
  private static final int MOST_SLOTS_TO_LEAVE = 10;

  /**
   * Returns the time to leave of a gang that may need more than its one slot, because many gangs
   * stop beside it or its last checkpoint in the store is old. Operator and launcher both use it.
   */
  public Duration extendedTimeToLeave(Instant askedAt, Duration slotLength) {
    Instant latest = askedAt.plus(slotLength.multipliedBy(MOST_SLOTS_TO_LEAVE));
    Instant by = Comparables.max(askedAt.plus(slotLength), Comparables.min(goneBy, latest));
    return Duration.between(askedAt, by);
  }

  /**
   * Returns the deadlines once it is known that the window closes at {@code closes}. Operator and
   * agent both apply this when a window or pool is edited during a run.
   *
   * <p>The deadlines only ever move earlier, and keep the gap between them so that gangs still stop
   * one after another. A close with less notice than one slot leaves the gang that one slot to save
   * its work; the owner's return still kills the gang at once.
   */
  public StopDeadlines closingAt(Instant closes, Instant now, Duration slotLength) {
    Instant newGoneBy = Comparables.max(closes, now.plus(slotLength));
    if (!newGoneBy.isBefore(goneBy)) {
      return this;
    }
    Instant newStopAt = Comparables.max(now, newGoneBy.minus(Duration.between(stopAt, goneBy)));
    return new StopDeadlines(Comparables.min(newStopAt, stopAt), newGoneBy);
  }
}
