package io.nightgrid.agent.platform.linux.runtime;

import java.time.Duration;
import java.util.Optional;

/** Keeps pods off the host for a time after a set-up or clean-up failed. Safe on any thread. */
public final class HostQuarantine {
  private static final Duration CLEANUP_RETRY_INTERVAL = Duration.ofSeconds(10);

  private final Duration duration;

  private volatile String reason = "";
  private volatile long endsAtNanos = System.nanoTime();

  public HostQuarantine(Duration duration) {
    this.duration = duration;
  }

  /** Waits for the next try at a clean-up that has failed. */
  void awaitRetry() throws InterruptedException {
    Thread.sleep(Math.min(CLEANUP_RETRY_INTERVAL.toMillis(), duration.toMillis()));
  }

  /** The reason is published on the Node. */
  void begin(String reason) {
    this.reason = reason;
    endsAtNanos = System.nanoTime() + duration.toNanos();
  }

  Optional<String> reason() {
    return System.nanoTime() - endsAtNanos < 0 ? Optional.of(reason) : Optional.empty();
  }
}
