package io.nightgrid.scheduler.checkpointslots;

import io.nightgrid.scheduler.model.job.CheckpointSlotSchedule;
import java.time.Instant;
import org.jspecify.annotations.Nullable;

/**
 * All of one attempt's turns at the store: its start, its periodic commits and its stop. Loads are
 * whole numbers, since a sum of doubles depends on their order.
 */
public final class StoreBooking {
  /** The load of one writer. */
  static final int WRITER_LOAD = 6000;

  /** A new job's host reads only the inputs, which are taken to be this much of a turn. */
  private static final int STAGING_LOAD_PER_HOST = WRITER_LOAD / 6;

  /** A peer checkpoint sends only what the outputs have gained, at a time of its own. */
  private static final int PEER_CHECKPOINT_LOAD = WRITER_LOAD / 10;

  private final CheckpointSlotSchedule slot;
  private final @Nullable Instant stopAt;
  private final int startLoad;

  // In milliseconds, since a plan asks every booking about hundreds of slots.
  private final long start;
  private final long phase;
  private final long every;
  private final long length;
  private final long requestedInterval;
  private final long stop;
  private final long lastPeriodic;

  StoreBooking(CheckpointSlotSchedule slot, @Nullable Instant stopAt, int attempt, int hosts) {
    this.slot = slot;
    this.stopAt = stopAt;
    // Without peers, a new job's early first checkpoint takes the rest of the turn.
    startLoad =
        attempt == 1 && slot.peers()
            ? Math.min(WRITER_LOAD, hosts * STAGING_LOAD_PER_HOST)
            : WRITER_LOAD;
    start = slot.restoreAt().toEpochMilli();
    phase = slot.at().toEpochMilli();
    every = slot.every().toMillis();
    length = slot.length().toMillis();
    requestedInterval = slot.requestedInterval().toMillis();
    stop = stopAt == null ? Long.MAX_VALUE : stopAt.toEpochMilli();
    lastPeriodic = slot.lastAt() == null ? stop - 1 : slot.lastAt().toEpochMilli();
  }

  public CheckpointSlotSchedule slot() {
    return slot;
  }

  /** Returns when the last checkpoint begins; null if the attempt may run to its end. */
  public @Nullable Instant stopAt() {
    return stopAt;
  }

  /** Returns the load of the attempt's turns between two instants. */
  int turnLoadIn(long from, long to) {
    long bound = Math.min(to - 1, lastPeriodic);
    long periodic = bound - Math.floorMod(bound - phase, every);
    if (stopsIn(from, to) || (periodic > start && periodic + length > from)) {
      return WRITER_LOAD;
    }
    return start < to && start + length > from ? startLoad : 0;
  }

  boolean stopsIn(long from, long to) {
    return stop < to && stop + length > from;
  }

  /** Returns the mean load of its peer checkpoints between two instants. */
  int peerTrafficIn(long from, long to) {
    return slot.peers() && from >= start + requestedInterval && from < stop
        ? (int) (PEER_CHECKPOINT_LOAD * Math.min(to - from, requestedInterval) / requestedInterval)
        : 0;
  }
}
