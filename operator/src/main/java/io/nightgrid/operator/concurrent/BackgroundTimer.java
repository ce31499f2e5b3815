package io.nightgrid.operator.concurrent;

import io.nightgrid.common.DaemonThreads;
import java.time.Duration;
import java.util.concurrent.Future;
import java.util.concurrent.ScheduledThreadPoolExecutor;
import java.util.concurrent.ThreadPoolExecutor;
import java.util.concurrent.TimeUnit;
import org.jboss.logging.Logger;

/** Runs tasks later, on daemon threads. A task that throws is logged, and is still repeated. */
public final class BackgroundTimer {
  private static final Logger LOG = Logger.getLogger(BackgroundTimer.class);

  private final ScheduledThreadPoolExecutor executor;

  public BackgroundTimer(String name, int threads) {
    executor =
        new ScheduledThreadPoolExecutor(
            threads,
            DaemonThreads.factory("nightgrid-" + name),
            new ThreadPoolExecutor.DiscardPolicy());
    executor.setRemoveOnCancelPolicy(true);
  }

  /** Returns an action that cancels the task. */
  public Runnable once(Runnable task, Duration delay) {
    return canceller(executor.schedule(logged(task), delay.toMillis(), TimeUnit.MILLISECONDS));
  }

  /** Returns an action that cancels the task. */
  public Runnable repeat(Runnable task, Duration first, Duration period) {
    return canceller(
        executor.scheduleWithFixedDelay(
            logged(task), first.toMillis(), period.toMillis(), TimeUnit.MILLISECONDS));
  }

  public void stop() {
    executor.shutdownNow();
  }

  private static Runnable canceller(Future<?> future) {
    return () -> future.cancel(false);
  }

  private static Runnable logged(Runnable task) {
    return () -> {
      try {
        task.run();
      } catch (RuntimeException | Error e) {
        // The executor would silently drop the task, and leave a leader that does nothing.
        LOG.error("A background task has failed.", e);
      }
    };
  }
}
