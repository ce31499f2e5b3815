package io.nightgrid.operator.planner;

import java.time.Duration;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Set;

/**
 * Work that can wait, handed out a little at each tick, and least while more urgent work is about.
 * An item that is added again keeps its place.
 */
final class Trickle<T> {
  static final Duration TICK = Duration.ofMillis(250);

  private static final int PER_TICK = 10;
  private static final int PER_TICK_IN_A_RUSH = 1;
  private static final int TICKS_OF_A_RUSH = 20;

  private final Set<T> backlog = new LinkedHashSet<>();
  private int rushTicks;

  synchronized void add(T item) {
    backlog.add(item);
  }

  /** Makes way for urgent work for the next few seconds. */
  synchronized void giveWay() {
    rushTicks = TICKS_OF_A_RUSH;
  }

  /** Returns the items whose turn has come. */
  synchronized List<T> tick() {
    List<T> due = backlog.stream().limit(rushTicks > 0 ? PER_TICK_IN_A_RUSH : PER_TICK).toList();
    due.forEach(backlog::remove);
    rushTicks = Math.max(0, rushTicks - 1);
    return due;
  }
}
