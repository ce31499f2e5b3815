package io.nightgrid.e2e.fleet;

import java.util.List;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.ExecutorService;
import java.util.concurrent.Executors;
import java.util.function.Consumer;

/** Makes many requests, with as many in flight as the operator has. */
public final class ParallelRequests {
  private static final int THREADS = 32;

  private ParallelRequests() {}

  /** Returns once the work is done for every item, and throws if it failed for any. */
  public static <T> void forEach(List<T> items, Consumer<T> work) {
    ExecutorService threads = Executors.newFixedThreadPool(THREADS);
    try {
      items.stream()
          .map(item -> CompletableFuture.runAsync(() -> work.accept(item), threads))
          .toList()
          .forEach(CompletableFuture::join);
    } finally {
      threads.shutdownNow();
    }
  }
}
