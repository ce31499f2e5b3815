package io.nightgrid.launcher.attempt;

import io.nightgrid.common.DaemonThreads;
import io.nightgrid.launcher.dialect.LicenseServerClient;
import io.nightgrid.protocol.order.RunOrder;
import io.nightgrid.protocol.wire.VersionedJson;
import io.nightgrid.protocol.wire.WireFormatException;
import io.nightgrid.storage.checkpoint.ManifestHistory;
import io.nightgrid.storage.job.PodLog;
import io.nightgrid.storage.store.JobStore;
import java.io.IOException;
import java.time.Duration;
import java.time.Instant;
import java.util.Optional;
import java.util.concurrent.CompletableFuture;
import org.jspecify.annotations.Nullable;

/**
 * Frees the licenses of killed runs. A leader that is killed can't free its own, so it records the
 * license holder in the store for the next attempt.
 */
final class LicenseReleaser {
  private static final String KEY_PREFIX = "licenses/";
  private static final Duration FIRST_PAUSE = Duration.ofMillis(500);
  private static final int POLLS_PER_BACKOFF_STEP = 10;

  private final LicenseServerClient server;
  private final JobStore store;
  private final RunOrder order;
  private volatile @Nullable String holder;
  private volatile boolean returned;

  LicenseReleaser(LicenseServerClient server, JobStore store, RunOrder order) {
    this.server = server;
    this.store = store;
    this.order = order;
  }

  /** Once earlier attempts are fenced: frees what they may still hold. */
  void releaseEarlierAttempts(ManifestHistory history) throws IOException {
    // A run that was killed had committed within about one interval of its end.
    Instant stale = Instant.now().minus(server.maxHoldTime()).minus(order.checkpoint().every());
    boolean recent =
        history.manifests().stream().anyMatch(manifest -> manifest.committedAt().isAfter(stale));
    for (String key : store.list(KEY_PREFIX)) {
      Optional<StoredHolder> stored = store.read(key).flatMap(LicenseReleaser::parse);
      if (stored.isPresent() && stored.get().attempt() < order.job().attempt()) {
        if (recent) {
          server.release(stored.get().holder());
        }
        store.delete(key);
      }
    }
  }

  private static Optional<StoredHolder> parse(String text) {
    try {
      return Optional.of(VersionedJson.read(text, StoredHolder.class, StoredHolder.VERSION));
    } catch (WireFormatException e) {
      PodLog.info("Passing over a note of licences. " + e.getMessage());
      return Optional.empty();
    }
  }

  /** Finds out, in the background, how the license server names this run, and stores that name. */
  void recordHolder() {
    DaemonThreads.start("licenses", this::awaitAndStoreHolder);
  }

  private void awaitAndStoreHolder() {
    try {
      Optional<String> found = server.holder();
      // Each poll reads all of /proc, and some solvers never show a rank 0.
      for (int polls = 0; found.isEmpty() && !returned; polls++) {
        Thread.sleep(FIRST_PAUSE.multipliedBy(1L + polls / POLLS_PER_BACKOFF_STEP).toMillis());
        found = server.holder();
      }
      if (found.isPresent() && !returned) {
        holder = found.get();
        var stored = new StoredHolder(StoredHolder.VERSION, order.job().attempt(), found.get());
        store.createIfAbsent(key(), VersionedJson.write(stored));
      }
    } catch (IOException | InterruptedException e) {
      PodLog.info("If this run is killed, its licences will not be freed: " + e.getMessage());
    }
  }

  /** The solver has exited cleanly, and so has returned its licenses itself. */
  void markReturned() {
    returned = true;
  }

  /** Once the ranks are gone: frees this run's licenses. The result completes when it is done. */
  CompletableFuture<?> releaseOwn() {
    return DaemonThreads.call(
        "licenses",
        () -> {
          String own = holder;
          if (own != null) {
            if (!returned) {
              server.release(own);
            }
            store.delete(key());
          }
          return true;
        });
  }

  private String key() {
    return KEY_PREFIX + "attempt-" + order.job().attempt() + ".json";
  }

  /** The stored name under which an attempt holds its licenses. */
  record StoredHolder(int version, int attempt, String holder) {
    static final int VERSION = 1;
  }
}
