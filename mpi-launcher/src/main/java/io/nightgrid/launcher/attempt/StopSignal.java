package io.nightgrid.launcher.attempt;

import java.util.concurrent.CompletableFuture;

/** The request to checkpoint and stop. It may be made any number of times, and is never undone. */
public final class StopSignal {
  private final CompletableFuture<Boolean> requested = new CompletableFuture<>();

  public void request() {
    requested.complete(true);
  }

  boolean isRequested() {
    return requested.isDone();
  }

  CompletableFuture<Boolean> whenRequested() {
    return requested;
  }
}
