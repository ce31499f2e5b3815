package io.nightgrid.launcher;

import java.util.concurrent.Callable;
import java.util.concurrent.CompletableFuture;

/** Background work. No such thread keeps the launcher alive, so one stuck on NFS does no harm. */
public final class Threads {
  private Threads() {}

  public static Thread start(String name, Runnable work) {
    var thread = new Thread(work, name);
    thread.setDaemon(true);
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
