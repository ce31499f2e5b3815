package io.nightgrid.scheduler.checkpointslots;

import java.util.OptionalLong;

/**
 * Finds slots with room for the turns of one gang that starts now. All times are slot numbers.
 *
 * @param length the slots that one of its turns takes
 * @param capacity a slot has room while its load is below this
 */
record CrowdedTurnFinder(StoreCalendar calendar, long currentSlot, long length, long capacity) {
  /** An attempt that has no end is checked for this many slots, which is a day by default. */
  private static final long HORIZON = 720;

  boolean hasRoomAt(long slot) {
    return calendar.peakLoad(slot, length) < capacity;
  }

  OptionalLong earliestTurn(long first, long last) {
    for (long slot = first; slot <= last; slot++) {
      if (hasRoomAt(slot)) {
        return OptionalLong.of(slot);
      }
    }
    return OptionalLong.empty();
  }

  OptionalLong latestTurn(long first, long last) {
    for (long slot = last; slot >= first; slot--) {
      if (hasRoomAt(slot)) {
        return OptionalLong.of(slot);
      }
    }
    return OptionalLong.empty();
  }

  /**
   * Returns the first of a series of turns that all have room. It is as late as can be, since the
   * next slots are needed for other gangs' starts.
   */
  OptionalLong latestSeries(long every, long last) {
    for (long slot = currentSlot + every; slot >= currentSlot + length; slot--) {
      if (peakLoad(slot, every, last) < capacity) {
        return OptionalLong.of(slot);
      }
    }
    return OptionalLong.empty();
  }

  /**
   * Returns the first turn of the series with the lowest peak load. The rare commits of gangs with
   * peers are spread out, since all gangs send their outputs to the store meanwhile.
   */
  OptionalLong leastLoadedSeries(long every, long last) {
    long first = currentSlot + Math.max(length, every / 4);
    if (first > last) {
      return OptionalLong.of(currentSlot + every);
    }
    OptionalLong best = OptionalLong.empty();
    long least = capacity;
    for (long slot = Math.min(currentSlot + every, last); slot >= first; slot--) {
      int load = peakLoad(slot, every, last);
      if (load < least) {
        least = load;
        best = OptionalLong.of(slot);
      }
    }
    return best;
  }

  private int peakLoad(long first, long every, long last) {
    int peak = 0;
    long end = Math.min(last, currentSlot + Math.max(every, HORIZON));
    for (long slot = first; slot <= end && peak < capacity; slot += every) {
      peak = Math.max(peak, calendar.peakLoad(slot, length));
    }
    return peak;
  }
}
