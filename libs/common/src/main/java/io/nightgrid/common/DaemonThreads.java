package io.nightgrid.common;

import java.util.concurrent.Callable;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.ThreadFactory;

/** Starts threads that don't keep the process alive, so that one stuck on I/O does no harm. */
public final class DaemonThreads {
  private DaemonThreads() {}

  public static ThreadFactory factory(String name) {
    return work -> {
      var thread = new Thread(work, name);
      thread.setDaemon(true);
      return thread;
    };
  }

  public static Thread start(String name, Runnable work) {
    Thread thread = factory(name).newThread(work);
    thread.start();
    return thread;
  }

  /** Does the work on a thread of its own. The result completes however the work ends. */
  public static <T> CompletableFuture<T> call(String name, Callable<T> work) {
    var result = new CompletableFuture<T>();
    start(
        name,
        () -> {
          try {
            result.complete(work.call());
          } catch (Exception | Error e) {
            result.completeExceptionally(e);
          }
        });
    return result;
  }
}
