package io.nightgrid.agent.concurrent;

import io.nightgrid.common.DaemonThreads;
import java.time.Duration;
import java.util.concurrent.Semaphore;
import java.util.concurrent.TimeUnit;
import java.util.function.Supplier;

/**
 * A thread that repeats one step. The step returns how long to wait, and {@link #wake} ends the
 * wait early. A wake-up that comes during a step is kept for the next one.
 */
public final class WakeableLoop implements AutoCloseable {
  private final String name;
  private final Semaphore wakeUps = new Semaphore(0);
  private volatile boolean closed;

  public WakeableLoop(String name) {
    this.name = name;
  }

  public void start(Supplier<Duration> step) {
    DaemonThreads.start(name, () -> repeat(step));
  }

  public void wake() {
    wakeUps.release();
  }

  /** Lets the step in progress finish or fail, without waiting for it. */
  @Override
  public void close() {
    closed = true;
    wake();
  }

  private void repeat(Supplier<Duration> step) {
    try {
      while (!closed) {
        if (wakeUps.tryAcquire(step.get().toNanos(), TimeUnit.NANOSECONDS)) {
          wakeUps.drainPermits();
        }
      }
    } catch (InterruptedException e) {
      Thread.currentThread().interrupt();
    } catch (RuntimeException e) {
      // What the step works with may have been closed under it, which must not stop the agent.
      if (!closed) {
        throw e;
      }
    }
  }
}
