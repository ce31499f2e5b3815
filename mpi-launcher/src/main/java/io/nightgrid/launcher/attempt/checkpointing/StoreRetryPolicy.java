package io.nightgrid.launcher.attempt.checkpointing;

import io.nightgrid.common.Comparables;
import io.nightgrid.launcher.attempt.status.FutureAwaiter;
import io.nightgrid.launcher.gang.HostLostException;
import io.nightgrid.storage.checkpoint.AttemptSupersededException;
import java.time.Duration;
import java.util.Optional;
import java.util.concurrent.CompletableFuture;

/**
 * Repeats work that the store has refused, with growing pauses.
 *
 * @param limit no try begins later than this after the first
 * @param stopRequested once it is complete the pauses are short, since the hosts must be left soon
 */
record StoreRetryPolicy(Duration limit, CompletableFuture<?> stopRequested) {
  private static final Duration SHORTEST_PAUSE = Duration.ofMillis(250);
  private static final Duration LONGEST_PAUSE = Duration.ofSeconds(30);

  <T> Optional<T> run(StoreOperation<T> work)
      throws HostLostException, AttemptSupersededException, InterruptedException {
    long start = System.nanoTime();
    Duration pause = SHORTEST_PAUSE;
    while (true) {
      Optional<T> result = work.tryOnce();
      if (result.isPresent() || System.nanoTime() - start >= limit.toNanos()) {
        return result;
      }
      FutureAwaiter.awaitAny(pause, stopRequested);
      Thread.sleep(SHORTEST_PAUSE.toMillis());
      pause = Comparables.min(pause.multipliedBy(2), LONGEST_PAUSE);
    }
  }

  /** Work that reports its own failure, and then has no result. */
  interface StoreOperation<T> {
    Optional<T> tryOnce() throws HostLostException, AttemptSupersededException;
  }
}
