package io.nightgrid.launcher.attempt.host;

import static java.util.concurrent.TimeUnit.MILLISECONDS;

import io.nightgrid.common.DaemonThreads;
import io.nightgrid.storage.store.JobStore;
import io.nightgrid.storage.store.StoreJobRecord;
import java.time.Duration;
import java.util.concurrent.CompletableFuture;

/** Finds out whether the store answers this host. At most one thread is ever stuck on that. */
final class StoreProbe {
  private CompletableFuture<?> read = CompletableFuture.completedFuture(true);

  /** An error is an answer too, which whoever needs the store reports. */
  synchronized boolean answersWithin(JobStore store, Duration timeout) {
    if (read.isDone()) {
      read = DaemonThreads.call("probe", () -> StoreJobRecord.of(store));
    }
    return read.handle((found, error) -> true)
        .completeOnTimeout(false, timeout.toMillis(), MILLISECONDS)
        .join();
  }
}
