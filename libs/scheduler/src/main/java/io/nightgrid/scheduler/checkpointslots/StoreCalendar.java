package io.nightgrid.scheduler.checkpointslots;

import java.time.Duration;
import java.time.Instant;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;

/** The store's booked load in each slot. Slots lie on a grid, and are numbered from the epoch. */
final class StoreCalendar {
  /** However many gangs send their outputs, the rest is left for starts and stops. */
  private static final double MAX_PEER_TRAFFIC_SHARE = 0.75;

  private final long slotMillis;
  private final int maxPeerTraffic;
  private final List<StoreBooking> bookings = new ArrayList<>();

  /** Holds only the slots that have been asked about. */
  private final Map<Long, SlotLoad> loads = new HashMap<>();

  StoreCalendar(Duration slotLength, int writers) {
    slotMillis = slotLength.toMillis();
    maxPeerTraffic =
        (int) (Math.min(MAX_PEER_TRAFFIC_SHARE * writers, writers - 1) * StoreBooking.WRITER_LOAD);
  }

  List<StoreBooking> bookings() {
    return bookings;
  }

  void add(StoreBooking booking) {
    bookings.add(booking);
    loads.values().forEach(load -> load.add(booking));
  }

  /** Returns the number of the slot in which an instant lies. */
  long slotAt(Instant instant) {
    return Math.floorDiv(instant.toEpochMilli(), slotMillis);
  }

  Instant startOf(long slot) {
    return Instant.ofEpochMilli(slot * slotMillis);
  }

  /** Returns how many whole slots fit into a time. */
  long slotsIn(Duration time) {
    return time.toMillis() / slotMillis;
  }

  /** Returns the highest load in that many slots from the first. */
  int peakLoad(long first, long count) {
    int peak = 0;
    for (long slot = first; slot < first + count; slot++) {
      SlotLoad load = loads.computeIfAbsent(slot, SlotLoad::new);
      peak = Math.max(peak, load.turnLoad + Math.min(load.peerTraffic, maxPeerTraffic));
    }
    return peak;
  }

  boolean hasStopsIn(long slot) {
    return loads.computeIfAbsent(slot, SlotLoad::new).stops;
  }

  private final class SlotLoad {
    private final long from;
    private int turnLoad;
    private int peerTraffic;
    private boolean stops;

    SlotLoad(long slot) {
      from = slot * slotMillis;
      bookings.forEach(this::add);
    }

    void add(StoreBooking booking) {
      turnLoad += booking.turnLoadIn(from, from + slotMillis);
      stops |= booking.stopsIn(from, from + slotMillis);
      peerTraffic += booking.peerTrafficIn(from, from + slotMillis);
    }
  }
}
