package io.nightgrid.launcher.attempt.status;

import java.time.Duration;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.TimeUnit;

/** Waits for the first of several events. An event that fails counts as having happened. */
public final class FutureAwaiter {
  private FutureAwaiter() {}

  public static void awaitAny(Duration timeout, CompletableFuture<?>... events) {
    firstOf(events).completeOnTimeout(timeout, timeout.toMillis(), TimeUnit.MILLISECONDS).join();
  }

  public static void awaitAny(CompletableFuture<?>... events) {
    firstOf(events).join();
  }

  private static CompletableFuture<Object> firstOf(CompletableFuture<?>... events) {
    return CompletableFuture.anyOf(events).exceptionally(fault -> fault);
  }
}
