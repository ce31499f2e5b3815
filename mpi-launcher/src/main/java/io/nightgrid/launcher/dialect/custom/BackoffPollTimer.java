package io.nightgrid.launcher.dialect.custom;

import java.time.Duration;

/** Spaces out polls: they are frequent at first, and rarer the longer they have gone on. */
final class BackoffPollTimer {
  private static final long SHORTEST_NANOS = Duration.ofMillis(200).toNanos();
  private static final int SHARE_OF_WAIT = 10;

  private final Duration longest;
  private long began = System.nanoTime();
  private long next = began;

  BackoffPollTimer(Duration longest) {
    this.longest = longest;
  }

  void restart() {
    began = System.nanoTime();
    next = began;
  }

  /** Says whether it is time to poll. If so, the poll counts as made. */
  boolean isDue() {
    long now = System.nanoTime();
    if (now - next < 0) {
      return false;
    }
    next =
        now + Math.max(SHORTEST_NANOS, Math.min((now - began) / SHARE_OF_WAIT, longest.toNanos()));
    return true;
  }
}
