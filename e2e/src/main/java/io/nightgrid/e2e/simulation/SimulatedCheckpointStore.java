package io.nightgrid.e2e.simulation;

import java.time.Duration;
import java.time.Instant;
import java.util.ArrayList;
import java.util.List;

/** A store whose bandwidth is shared evenly by all that use it at the time. */
final class SimulatedCheckpointStore {
  private static final double CHECKPOINT_GB = 5;
  private static final double GB_PER_SECOND = 1;

  private final List<Copy> copies = new ArrayList<>();
  private long mostInSlots;

  /**
   * Begins to move one checkpoint.
   *
   * @param inSlot false for a finished job's results, and for the checkpoint of a gang that an
   *     agent sends away. Neither waits for a slot.
   */
  Copy begin(Instant now, boolean inSlot) {
    var copy = new Copy(now, inSlot);
    copies.add(copy);
    mostInSlots = Math.max(mostInSlots, copies.stream().filter(each -> each.inSlot).count());
    return copy;
  }

  void abandon(Copy copy) {
    copies.remove(copy);
  }

  void advance(Duration time) {
    double each = GB_PER_SECOND * (double) time.toSeconds() / copies.size();
    copies.forEach(copy -> copy.left -= each);
    copies.removeIf(Copy::done);
  }

  long mostInSlots() {
    return mostInSlots;
  }

  /** A restore or a checkpoint under way. */
  static final class Copy {
    private final Instant began;
    private final boolean inSlot;
    private double left = CHECKPOINT_GB;

    private Copy(Instant began, boolean inSlot) {
      this.began = began;
      this.inSlot = inSlot;
    }

    Instant began() {
      return began;
    }

    boolean done() {
      return left < 1e-9;
    }
  }
}
