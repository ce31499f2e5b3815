package io.nightgrid.launcher.checkpoint;

import io.nightgrid.launcher.JobException;
import io.nightgrid.launcher.checkpoint.Manifest.Kind;
import io.nightgrid.launcher.dialect.Dump;
import io.nightgrid.launcher.store.Store;
import io.nightgrid.wire.Json;
import java.io.IOException;
import java.time.Duration;
import java.time.Instant;
import java.util.ArrayDeque;
import java.util.Deque;
import java.util.HashSet;
import org.jspecify.annotations.Nullable;

/**
 * One attempt's right to add to a job's numbered manifests.
 *
 * <p>An attempt only ever creates the number after its own last one. Its successor begins by taking
 * that number, so at most one attempt can commit, with no lock and no clock.
 */
public final class Journal {
  private static final int KEPT = 2;

  private final Store store;
  private final int attempt;
  private final Setup setup;
  private final Deque<Manifest> kept = new ArrayDeque<>();
  private int last;

  public Journal(Store store, int attempt, Setup setup) {
    this.store = store;
    this.attempt = attempt;
    this.setup = setup;
  }

  /**
   * Takes the job over from every earlier attempt, and returns all that they committed. If the job
   * has finished, nothing is written.
   */
  public History begin() throws IOException, JobException, SupersededException {
    while (true) {
      History history = History.read(store, last);
      last = history.lastNumber();
      if (history.finished().isPresent()) {
        return history;
      }
      for (Manifest manifest : history.manifests()) {
        if (manifest.attempt() > attempt) {
          throw new SupersededException(attempt, manifest.number());
        }
      }
      boolean won = create(next(Kind.STARTED, null, Snapshot.EMPTY, Duration.ZERO));
      // Taken either way, even if a cached listing doesn't show it yet.
      last++;
      if (won) {
        return history;
      }
    }
  }

  /** Notes the checkpoint that this attempt restored. It is kept until two newer ones exist. */
  public void resumedFrom(Manifest checkpoint) {
    kept.addFirst(checkpoint);
  }

  /** Returns the number that the next commit will have. */
  public int nextNumber() {
    return last + 1;
  }

  /** Returns the committed files that the next snapshot may refer to instead of copying. */
  public Snapshot base() {
    return kept.isEmpty() ? Snapshot.EMPTY : kept.getFirst().snapshot();
  }

  /** Commits files that are already durable in the store. */
  public Manifest commit(Kind kind, @Nullable Dump dump, Snapshot snapshot, Duration took)
      throws IOException, SupersededException {
    Manifest manifest = next(kind, dump, snapshot, took);
    if (!create(manifest)) {
      throw new SupersededException(attempt, manifest.number());
    }
    last++;
    kept.addFirst(manifest);
    if (kept.size() > KEPT) {
      kept.removeLast();
    }
    return manifest;
  }

  /**
   * After a commit, deletes the files that the last two don't need. It is safe however late it
   * runs: a successor uses only those two, and uploads under higher numbers.
   */
  public void prune() throws IOException {
    var needed = new HashSet<String>();
    kept.forEach(manifest -> manifest.snapshot().files().forEach(file -> needed.add(file.key())));
    for (String key : store.list(Keys.FILES)) {
      if (Keys.numberOfFile(key).orElse(Integer.MAX_VALUE) <= last && !needed.contains(key)) {
        store.delete(key);
      }
    }
  }

  private Manifest next(Kind kind, @Nullable Dump dump, Snapshot snapshot, Duration took) {
    return new Manifest(
        Manifest.VERSION, nextNumber(), attempt, kind, Instant.now(), took, setup, dump, snapshot);
  }

  private boolean create(Manifest manifest) throws IOException {
    return store.createIfAbsent(Keys.manifest(manifest.number()), Json.write(manifest) + "\n");
  }
}
