package io.nightgrid.operator.leaderelection;

import io.nightgrid.operator.concurrent.BackgroundTimer;
import java.time.Duration;
import java.util.List;
import java.util.concurrent.CopyOnWriteArrayList;
import java.util.function.BooleanSupplier;

/**
 * The CDI event that starts leader-only tasks. It is fired once, when this replica holds the Lease,
 * its caches are full and its planner has started. A replica never leads twice.
 */
public final class LeadershipAcquiredEvent {
  private final BooleanSupplier holdsLease;
  private final List<BackgroundTimer> timers = new CopyOnWriteArrayList<>();

  public LeadershipAcquiredEvent(BooleanSupplier holdsLease) {
    this.holdsLease = holdsLease;
  }

  /**
   * Repeats the task on a thread of its own. No run begins without the Lease, but one may be cut
   * short at any point, so its writes should be conditional and safe to repeat.
   */
  public void repeat(String name, Runnable task, Duration first, Duration period) {
    var timer = new BackgroundTimer(name, 1);
    timers.add(timer);
    timer.repeat(
        () -> {
          if (holdsLease.getAsBoolean()) {
            task.run();
          }
        },
        first,
        period);
  }

  public void stop() {
    timers.forEach(BackgroundTimer::stop);
  }
}
