package io.nightgrid.launcher.checkpoint;

import io.nightgrid.launcher.checkpoint.Manifest.Kind;
import io.nightgrid.launcher.dialect.Dump;
import io.nightgrid.launcher.store.Store;
import java.io.IOException;
import java.time.Duration;
import java.time.Instant;
import java.util.ArrayDeque;
import java.util.Deque;
import java.util.HashSet;
import java.util.List;
import java.util.Optional;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/**
 * One attempt's right to add to a job's numbered manifests.
 *
 * <p>An attempt only ever creates the number after its own last one. Its successor begins by taking
 * that number, so at most one attempt can commit, with no lock and no clock. If the store is
 * removed, each attempt that still runs takes the job over anew, and the highest prevails.
 */
public final class Journal {
  private final Store store;
  private final int attempt;
  private final Setup setup;
  private boolean hasPostRun;

  /** The checkpoints that a successor would try, newest first. */
  private final Deque<Manifest> checkpoints = new ArrayDeque<>();

  /** What this attempt last restored or committed. */
  private @Nullable Manifest base;

  private int last;

  /** The text of the last manifest that this attempt has created. */
  private String lastText = "";

  /** Exceeds {@code last} only while a store that was removed is being rebuilt. */
  private int highest;

  private @Nullable Manifest inDoubt;
  private @Nullable Integer endedEarlyAtPercent;

  public Journal(Store store, int attempt, Setup setup) {
    this.store = store;
    this.attempt = attempt;
    this.setup = setup;
  }

  /**
   * Takes the job over from every earlier attempt, and returns all that they committed. If the job
   * is over, nothing is written.
   */
  public History begin(boolean hasPostRun) throws IOException, SupersededException {
    this.hasPostRun = hasPostRun;
    while (true) {
      History history = History.read(store, last);
      last = history.lastNumber();
      if (history.isOver(hasPostRun)) {
        return history;
      }
      for (Manifest manifest : history.manifests()) {
        if (manifest.attempt() > attempt) {
          throw new SupersededException(attempt, manifest.number());
        }
      }
      if (takeNumbers()) {
        checkpoints.clear();
        checkpoints.addAll(history.checkpoints());
        return history;
      }
    }
  }

  /**
   * Takes the next number, and all up to the highest that this attempt had. Says if it won each.
   */
  private boolean takeNumbers() throws IOException {
    boolean won;
    do {
      won = create(next(Kind.STARTED, null, Snapshot.EMPTY, Duration.ZERO));
      // Taken either way, even if a cached listing doesn't show it yet.
      last++;
    } while (won && last < highest);
    return won;
  }

  /** Says whether the store still holds this attempt's last manifest, and no other in its place. */
  public boolean isIntact() throws IOException {
    return last >= highest && store.read(Keys.manifest(last)).equals(Optional.of(lastText));
  }

  /**
   * Takes the job over again, in a store that has been removed and made anew. The numbers that were
   * used are filled in, because the operator has heard of them and fencing allows no gap.
   */
  public void rebuild() throws IOException, SupersededException {
    highest = Math.max(highest, last);
    last = 0;
    inDoubt = null;
    if (begin(hasPostRun).isOver(hasPostRun)) {
      throw new SupersededException(attempt, last);
    }
  }

  /** Notes the checkpoint that this attempt restored. It is kept until two newer ones exist. */
  public void resumedFrom(Manifest checkpoint) {
    checkpoints.removeIf(other -> other.number() > checkpoint.number());
    base = checkpoint;
  }

  /** Notes how far a solver came that has ended early, for the manifest of its end. */
  public void solverEndedAt(@Nullable Integer percent) {
    endedEarlyAtPercent = percent;
  }

  /** Returns the number that the next commit will have. */
  public int nextNumber() {
    return last + 1;
  }

  /** Returns the committed files that the next snapshot may refer to instead of copying. */
  public Snapshot base() {
    return base == null ? Snapshot.EMPTY : base.snapshot();
  }

  /** Returns those of a snapshot's files that have not been removed from the store. */
  public Snapshot stillStored(Snapshot snapshot) throws IOException {
    var keys = new HashSet<>(store.list(Keys.FILES));
    return new Snapshot(
        snapshot.entries(),
        snapshot.files().stream().filter(file -> keys.contains(file.key())).toList(),
        snapshot.lineage(),
        snapshot.unsaved());
  }

  /** Says whether the store still has the journal, and all files of one of its manifests. */
  public boolean holds(Manifest manifest) throws IOException {
    return isIntact() && History.holdsFilesOf(manifest, store);
  }

  /**
   * Commits files that are already durable in the store.
   *
   * @throws IOException though the commit may have taken effect; see {@link #settle}
   */
  public Manifest commit(Kind kind, @Nullable Dump dump, Snapshot snapshot, Duration took)
      throws IOException, SupersededException {
    return commit(next(kind, dump, snapshot, took));
  }

  /**
   * Completes a commit that ended in an error, if there is one. Call it before any upload: the
   * store may have taken that manifest, and new files under its number would ruin it.
   */
  public Optional<Manifest> settle() throws IOException, SupersededException {
    return inDoubt == null ? Optional.empty() : Optional.of(commit(inDoubt));
  }

  /** Deletes what was uploaded for a commit that was never tried. */
  public void abandon() throws IOException {
    if (inDoubt == null) {
      for (String key : store.list(Keys.filesOf(attempt, nextNumber()))) {
        store.delete(key);
      }
    }
  }

  /** Refuses to go on if a successor has begun, or if the store could no longer show that. */
  public void checkCurrent() throws IOException, SupersededException {
    if (isSuperseded()) {
      throw new SupersededException(attempt, nextNumber());
    }
    if (!isIntact()) {
      throw new IOException("The job's store has been removed, or its folder is not mounted.");
    }
  }

  /** Returns the newest outputs that a successor has committed. */
  public Optional<Manifest> newerOutputs() throws IOException {
    if (!isSuperseded()) {
      return Optional.empty();
    }
    return History.read(store, last).manifests().stream()
        .filter(manifest -> manifest.number() > last && manifest.kind().hasOutputs())
        .findFirst();
  }

  private boolean isSuperseded() throws IOException {
    return inDoubt == null && store.read(Keys.manifest(nextNumber())).isPresent();
  }

  private Manifest commit(Manifest manifest) throws IOException, SupersededException {
    inDoubt = manifest;
    boolean won = create(manifest);
    inDoubt = null;
    if (!won) {
      throw new SupersededException(attempt, manifest.number());
    }
    last++;
    base = manifest;
    if (manifest.kind() == Kind.CHECKPOINT) {
      checkpoints.addFirst(manifest);
    }
    while (checkpoints.size() > History.CHECKPOINTS_KEPT) {
      checkpoints.removeLast();
    }
    return manifest;
  }

  /**
   * After a commit, deletes the files that neither it nor the last two checkpoints need. It is safe
   * however late it runs: a successor uses only those, and uploads under higher numbers.
   */
  public void prune() throws IOException {
    var kept = Stream.concat(Stream.ofNullable(base), checkpoints.stream()).toList();
    List<String> spare = Pruning.spareFiles(store, last, kept);
    // In a store that has been made anew, these numbers may be another attempt's.
    if (isIntact()) {
      Pruning.delete(store, spare);
    }
  }

  private Manifest next(Kind kind, @Nullable Dump dump, Snapshot snapshot, Duration took) {
    return new Manifest(
        Manifest.VERSION,
        nextNumber(),
        attempt,
        kind,
        Instant.now(),
        took,
        setup,
        dump,
        snapshot,
        kind == Kind.FINISHED ? endedEarlyAtPercent : null);
  }

  private boolean create(Manifest manifest) throws IOException {
    String text = Seal.on(manifest);
    boolean won = store.createIfAbsent(Keys.manifest(manifest.number()), text);
    if (won) {
      lastText = text;
    }
    return won;
  }
}
