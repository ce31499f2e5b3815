package io.nightgrid.launcher.attempt.status;

import java.util.concurrent.CompletableFuture;

/** The request to checkpoint and stop. It may be made any number of times, and is never undone. */
public final class StopSignal {
  private final CompletableFuture<Boolean> requested = new CompletableFuture<>();

  public void request() {
    requested.complete(true);
  }

  public boolean isRequested() {
    return requested.isDone();
  }

  public CompletableFuture<Boolean> whenRequested() {
    return requested;
  }
}
