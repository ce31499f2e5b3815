package io.nightgrid.launcher.attempt.checkpointing;

import io.nightgrid.common.Comparables;
import io.nightgrid.protocol.order.CheckpointOrder;
import io.nightgrid.storage.checkpoint.CheckpointManifest;
import java.time.Duration;
import java.time.Instant;
import org.jspecify.annotations.Nullable;

/** When an attempt's next periodic checkpoint is due, and whether its dump goes to the store. */
final class CheckpointTimetable {
  private final CheckpointOrder order;
  private final @Nullable Duration peerEvery;
  private Instant due = Instant.MAX;
  private Instant storeDue = Instant.MAX;
  private boolean nextGoesToStore;

  /** {@code hasPeers} says whether the gang's hosts can hold each other's dumps. */
  CheckpointTimetable(CheckpointOrder order, boolean hasPeers, Instant now) {
    this.order = order;
    this.peerEvery = hasPeers ? order.peerEvery() : null;
    update(now);
  }

  Instant due() {
    return due;
  }

  Duration interval() {
    return peerEvery == null ? order.every() : peerEvery;
  }

  void bringForward(Instant early) {
    due = Comparables.min(due, early);
  }

  /**
   * Makes sure that nothing is due more than one interval ahead, as after the clock is set back.
   */
  void update(Instant now) {
    Instant slot = nextSlotAfter(now, order);
    Instant last = order.lastSlotAt();
    if (last == null || !slot.isAfter(last)) {
      storeDue = Comparables.min(storeDue, slot);
    }
    bringForward(storeDue);
    if (peerEvery != null) {
      // Counted back from the slot, so that the gangs' outputs take turns as their slots do.
      long between = (Duration.between(now, slot).toMillis() - 1) / peerEvery.toMillis();
      bringForward(slot.minus(peerEvery.multipliedBy(between)));
    }
  }

  /**
   * Returns the kind of the checkpoint that begins now, and moves on to the next. After one that
   * failed, the dump goes to the store: the fault may last, and the next slot may be hours away.
   */
  CheckpointManifest.Kind beginCheckpoint(Instant now, boolean lastWasSaved) {
    skip(now);
    boolean toStore = peerEvery == null || nextGoesToStore || !lastWasSaved;
    nextGoesToStore = false;
    return toStore ? CheckpointManifest.Kind.CHECKPOINT : CheckpointManifest.Kind.PEER_CHECKPOINT;
  }

  /** Moves on to the next checkpoint. One for the store that is skipped stays due to the store. */
  void skip(Instant now) {
    if (!now.isBefore(storeDue)) {
      nextGoesToStore = true;
      storeDue = Instant.MAX;
    }
    due = Instant.MAX;
    update(now);
  }

  /** Returns when the next of the attempt's slots in the store begins. */
  static Instant nextSlotAfter(Instant instant, CheckpointOrder order) {
    Instant slotAt = order.slotAt();
    if (slotAt == null) {
      return instant.plus(order.every());
    }
    long every = order.every().toMillis();
    long passed = Math.floorDiv(instant.toEpochMilli() - slotAt.toEpochMilli(), every);
    return slotAt.plusMillis((passed + 1) * every);
  }
}
