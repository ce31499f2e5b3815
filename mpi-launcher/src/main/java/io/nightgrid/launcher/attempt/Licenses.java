package io.nightgrid.launcher.attempt;

import io.nightgrid.launcher.Log;
import io.nightgrid.launcher.Threads;
import io.nightgrid.launcher.checkpoint.History;
import io.nightgrid.launcher.dialect.Licensing;
import io.nightgrid.launcher.store.Store;
import io.nightgrid.protocol.order.RunOrder;
import io.nightgrid.protocol.wire.VersionedJson;
import io.nightgrid.protocol.wire.WireFormatException;
import java.io.IOException;
import java.time.Duration;
import java.time.Instant;
import java.util.Optional;
import java.util.concurrent.CompletableFuture;
import org.jspecify.annotations.Nullable;

/**
 * Frees the licences of killed runs. A leader that is killed can't free its own, so it leaves a
 * note in the store for the next attempt.
 */
final class Licenses {
  private static final String NOTES = "licenses/";
  private static final Duration FIRST_PAUSE = Duration.ofMillis(500);
  private static final int LOOKS_PER_PACE = 10;

  private final Licensing licensing;
  private final Store store;
  private final RunOrder order;
  private volatile @Nullable String holder;
  private volatile boolean returned;

  Licenses(Licensing licensing, Store store, RunOrder order) {
    this.licensing = licensing;
    this.store = store;
    this.order = order;
  }

  /** Once earlier attempts are fenced: frees what they may still hold. */
  void releaseEarlier(History history) throws IOException {
    // A run that was killed had committed within about one interval of its end.
    Instant stale = Instant.now().minus(licensing.heldFor()).minus(order.checkpoint().every());
    boolean recent =
        history.manifests().stream().anyMatch(manifest -> manifest.committedAt().isAfter(stale));
    for (String key : store.list(NOTES)) {
      Optional<Note> note = store.read(key).flatMap(Licenses::parse);
      if (note.isPresent() && note.get().attempt() < order.job().attempt()) {
        if (recent) {
          licensing.release(note.get().holder());
        }
        store.delete(key);
      }
    }
  }

  private static Optional<Note> parse(String text) {
    try {
      return Optional.of(VersionedJson.read(text, Note.class, Note.VERSION));
    } catch (WireFormatException e) {
      Log.say("Passing over a note of licences. " + e.getMessage());
      return Optional.empty();
    }
  }

  /** Finds out, in the background, how the licence server knows this run, and notes it. */
  void noteHolder() {
    Threads.start(
        "licenses",
        () -> {
          try {
            Optional<String> found = licensing.holder();
            // Each look reads all of /proc, and some solvers never show a rank 0.
            for (int looks = 0; found.isEmpty() && !returned; looks++) {
              Thread.sleep(FIRST_PAUSE.multipliedBy(1L + looks / LOOKS_PER_PACE).toMillis());
              found = licensing.holder();
            }
            if (found.isPresent() && !returned) {
              holder = found.get();
              var note = new Note(Note.VERSION, order.job().attempt(), found.get());
              store.createIfAbsent(key(), VersionedJson.write(note));
            }
          } catch (IOException | InterruptedException e) {
            Log.say("If this run is killed, its licences will not be freed: " + e.getMessage());
          }
        });
  }

  /** The solver has ended in good order, and so has returned its licences itself. */
  void markReturned() {
    returned = true;
  }

  /** Once the ranks are gone: frees this run's licences. The result completes when it is done. */
  CompletableFuture<?> releaseOwn() {
    return Threads.call(
        "licenses",
        () -> {
          String own = holder;
          if (own != null) {
            if (!returned) {
              licensing.release(own);
            }
            store.delete(key());
          }
          return true;
        });
  }

  private String key() {
    return NOTES + "attempt-" + order.job().attempt() + ".json";
  }

  /** Who holds an attempt's licences. */
  record Note(int version, int attempt, String holder) {
    static final int VERSION = 1;
  }
}
