package io.nightgrid.agent.runtime;

import java.time.Duration;
import java.util.Optional;
import java.util.concurrent.locks.Lock;
import java.util.concurrent.locks.ReentrantLock;

/** What the set-up and clean-up of all pods on a host have in common. Safe on any thread. */
public final class Upkeep {
  private static final Duration CLEAR_AGAIN_AFTER = Duration.ofSeconds(10);

  private final Duration hookTimeLimit;
  private final Duration setAsideFor;
  private final Lock hookTurn = new ReentrantLock(true);
  private volatile String trouble = "";
  private volatile long backAtNanos = System.nanoTime();

  public Upkeep(Duration hookTimeLimit, Duration setAsideFor) {
    this.hookTimeLimit = hookTimeLimit;
    this.setAsideFor = setAsideFor;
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
    Thread.sleep(Math.min(CLEAR_AGAIN_AFTER.toMillis(), setAsideFor.toMillis()));
  }

  /** Takes no pod for a while. The text is published on the Node. */
  void setAside(String what) {
    trouble = what;
    backAtNanos = System.nanoTime() + setAsideFor.toNanos();
  }

  Optional<String> trouble() {
    return System.nanoTime() - backAtNanos < 0 ? Optional.of(trouble) : Optional.empty();
  }
}
