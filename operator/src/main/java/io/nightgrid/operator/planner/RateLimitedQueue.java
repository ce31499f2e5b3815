package io.nightgrid.operator.planner;

import java.time.Duration;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Set;

/**
 * Releases a few items at each tick, and fewer while urgent work is under way. An item that is
 * added again keeps its place.
 */
final class RateLimitedQueue<T> {
  static final Duration TICK = Duration.ofMillis(250);

  private static final int PER_TICK = 10;
  private static final int PER_SLOW_TICK = 1;
  private static final int SLOW_TICKS = 20;

  private final Set<T> backlog = new LinkedHashSet<>();
  private int slowTicksLeft;

  synchronized void add(T item) {
    backlog.add(item);
  }

  /** Lowers the rate for the next few seconds. */
  synchronized void slowDown() {
    slowTicksLeft = SLOW_TICKS;
  }

  synchronized List<T> tick() {
    List<T> due = backlog.stream().limit(slowTicksLeft > 0 ? PER_SLOW_TICK : PER_TICK).toList();
    due.forEach(backlog::remove);
    slowTicksLeft = Math.max(0, slowTicksLeft - 1);
    return due;
  }
}
