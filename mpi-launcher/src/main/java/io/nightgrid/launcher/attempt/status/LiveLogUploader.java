package io.nightgrid.launcher.attempt.status;

import io.nightgrid.common.Comparables;
import io.nightgrid.common.DaemonThreads;
import io.nightgrid.storage.job.PodLog;
import io.nightgrid.storage.logs.StoredLogWriter;
import io.nightgrid.storage.store.JobStore;
import java.io.IOException;
import java.time.Duration;
import java.util.concurrent.CompletableFuture;

/** Uploads the solver's output to the store as it comes, for {@code kubectl nightgrid logs}. */
public final class LiveLogUploader {
  /** Users watch a job's start. Later pauses grow, as many jobs share one file server. */
  private static final Duration FIRST_PAUSE = Duration.ofSeconds(1);

  private static final Duration LONGEST_PAUSE = Duration.ofSeconds(10);
  private static final Duration PAUSE_STEP = Duration.ofMillis(100);

  private final StoredLogWriter writer;
  private final CompletableFuture<Boolean> closing = new CompletableFuture<>();
  private final CompletableFuture<Boolean> closed;

  public LiveLogUploader(JobStore store, int attempt) {
    this.writer = new StoredLogWriter(store, attempt);
    this.closed = DaemonThreads.call("log", this::uploadUntilClosed);
  }

  public void add(String line) {
    writer.add(line);
  }

  /** Adds a line of the launcher's own, which goes to the pod's log too. */
  public void announce(String line) {
    PodLog.info(line);
    addNote(line);
  }

  /** Adds a line of the launcher's own. It is kept however much the solver prints. */
  void addNote(String line) {
    writer.addNote("nightgrid: " + line);
  }

  /** Sends the rest. The result completes when the store has taken or refused it. */
  public CompletableFuture<Boolean> close() {
    closing.complete(true);
    return closed;
  }

  private boolean uploadUntilClosed() {
    Duration pause = FIRST_PAUSE;
    while (!closing.isDone()) {
      flush();
      FutureAwaiter.awaitAny(pause, closing);
      pause = Comparables.min(pause.plus(PAUSE_STEP), LONGEST_PAUSE);
    }
    return flush();
  }

  private boolean flush() {
    try {
      writer.flush();
      return true;
    } catch (IOException e) {
      // The lines wait for the next try, and checkpoints report what is wrong with the store.
      return false;
    }
  }
}
