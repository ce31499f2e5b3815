package io.nightgrid.launcher.attempt.checkpointing;

import io.nightgrid.protocol.order.CheckpointOrder;
import java.time.Instant;

/** Computes when an attempt's periodic checkpoints may begin to use the store. */
final class CheckpointSlotTimetable {
  private CheckpointSlotTimetable() {}

  static Instant nextAfter(Instant instant, CheckpointOrder order) {
    Instant slotAt = order.slotAt();
    if (slotAt == null) {
      return instant.plus(order.every());
    }
    long every = order.every().toMillis();
    long passed = Math.floorDiv(instant.toEpochMilli() - slotAt.toEpochMilli(), every);
    return slotAt.plusMillis((passed + 1) * every);
  }
}
