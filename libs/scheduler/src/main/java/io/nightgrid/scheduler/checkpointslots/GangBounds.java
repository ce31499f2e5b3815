package io.nightgrid.scheduler.checkpointslots;

import java.time.Duration;
import java.time.Instant;
import org.jspecify.annotations.Nullable;

/**
 * A gang's hosts, and what ends its attempt if it doesn't finish first.
 *
 * @param goneBy when its hosts are due back; {@link Instant#MAX} for never
 * @param borrowed whether they are then due to a reservation
 * @param limit when it reaches a limit of its queue
 */
public record GangBounds(
    int hosts, boolean onDesktops, Instant goneBy, boolean borrowed, @Nullable Instant limit) {

  /** Returns when the gang would stop if it had the store to itself; null for never. */
  public @Nullable Instant uncrowdedStop(Duration slotLength) {
    if (goneBy.equals(Instant.MAX)) {
      return limit;
    }
    Instant last = goneBy.minus(slotLength);
    return limit != null && limit.isBefore(last) ? limit : last;
  }

  boolean endsAtWindowClose() {
    return onDesktops && !borrowed;
  }
}
