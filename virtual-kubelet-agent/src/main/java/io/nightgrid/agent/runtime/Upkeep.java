package io.nightgrid.agent.runtime;

import java.time.Duration;
import java.util.Optional;
import java.util.concurrent.locks.Lock;
import java.util.concurrent.locks.ReentrantLock;

/** What the set-up and clean-up of all pods on a host have in common. Safe on any thread. */
public final class Upkeep {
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

  /** Takes no pod for a while. The text is published on the Node. */
  void setAside(String what) {
    trouble = what;
    backAtNanos = System.nanoTime() + setAsideFor.toNanos();
  }

  Optional<String> trouble() {
    return System.nanoTime() - backAtNanos < 0 ? Optional.of(trouble) : Optional.empty();
  }
}
