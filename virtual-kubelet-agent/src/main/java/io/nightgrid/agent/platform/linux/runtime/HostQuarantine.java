package io.nightgrid.agent.platform.linux.runtime;

import java.time.Duration;
import java.util.Optional;
import java.util.concurrent.locks.Lock;
import java.util.concurrent.locks.ReentrantLock;

/** What the set-up and clean-up of all pods on a host have in common. Safe on any thread. */
public final class HostQuarantine {
  private static final Duration CLEANUP_RETRY_INTERVAL = Duration.ofSeconds(10);

  private final Duration hookTimeLimit;
  private final Duration duration;
  private final Lock hookTurn = new ReentrantLock(true);
  private volatile String reason = "";
  private volatile long endsAtNanos = System.nanoTime();

  public HostQuarantine(Duration hookTimeLimit, Duration duration) {
    this.hookTimeLimit = hookTimeLimit;
    this.duration = duration;
  }

  Duration hookTimeLimit() {
    return hookTimeLimit;
  }

  /** Whoever runs a hook holds this, so no two overlap. */
  Lock hookTurn() {
    return hookTurn;
  }

  /** Waits for the next try at a clean-up that has failed. */
  void awaitRetry() throws InterruptedException {
    Thread.sleep(Math.min(CLEANUP_RETRY_INTERVAL.toMillis(), duration.toMillis()));
  }

  /** Takes no pod for a while. The text is published on the Node. */
  void begin(String what) {
    reason = what;
    endsAtNanos = System.nanoTime() + duration.toNanos();
  }

  Optional<String> reason() {
    return System.nanoTime() - endsAtNanos < 0 ? Optional.of(reason) : Optional.empty();
  }
}
