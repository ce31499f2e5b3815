package io.nightgrid.storage.checkpoint;

import static io.nightgrid.storage.checkpoint.CheckpointManifest.VERSION;

import io.nightgrid.storage.checkpoint.CheckpointManifest.Kind;
import io.nightgrid.storage.store.JobStore;
import java.io.IOException;
import java.time.Duration;
import java.time.Instant;
import java.util.ArrayDeque;
import java.util.ArrayList;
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
 * removed, each attempt that still runs takes the job over anew, and the highest attempt wins.
 */
public final class ManifestJournal {
  private final JobStore store;
  private final int attempt;
  private final SolverRunSetup setup;
  private boolean hasPostRun;

  /** The checkpoints that a successor would try, newest first. */
  private final Deque<CheckpointManifest> checkpoints = new ArrayDeque<>();

  /**
   * The peer checkpoints that hosts may yet flush, newest first. A host that has not heard of the
   * newest flushes the one before.
   */
  private final Deque<CheckpointManifest> peerCheckpoints = new ArrayDeque<>();

  /** What this attempt last restored or committed. */
  private @Nullable CheckpointManifest base;

  private int last;

  /** The text of the last manifest that this attempt has created. */
  private String lastText = "";

  /** Exceeds {@code last} only while a store that was removed is being rebuilt. */
  private int highest;

  private @Nullable CheckpointManifest pendingCommit;
  private @Nullable Integer endedEarlyAtPercent;

  public ManifestJournal(JobStore store, int attempt, SolverRunSetup setup) {
    this.store = store;
    this.attempt = attempt;
    this.setup = setup;
  }

  /**
   * Takes the job over from every earlier attempt, and returns all that they committed. If the job
   * is over, nothing is written.
   */
  public ManifestHistory begin(boolean hasPostRun) throws IOException, AttemptSupersededException {
    this.hasPostRun = hasPostRun;
    while (true) {
      ManifestHistory history = ManifestHistory.read(store, last);
      last = history.lastNumber();
      if (history.isOver(hasPostRun)) {
        return history;
      }
      for (CheckpointManifest manifest : history.manifests()) {
        if (manifest.attempt() > attempt) {
          throw new AttemptSupersededException(attempt, manifest.number());
        }
      }
      if (takeNumbers()) {
        checkpoints.clear();
        peerCheckpoints.clear();
        checkpoints.addAll(history.checkpoints());
        return history;
      }
    }
  }

  /** Takes the next number, and all up to the highest this attempt had. Says if it won each. */
  private boolean takeNumbers() throws IOException {
    boolean won;
    do {
      won = create(next(Kind.STARTED, null, StoredFileSet.EMPTY, Duration.ZERO));
      // Taken either way, even if a cached listing doesn't show it yet.
      last++;
    } while (won && last < highest);
    return won;
  }

  /** Says whether the store still holds this attempt's last manifest, and no other in its place. */
  public boolean isIntact() throws IOException {
    return last >= highest
        && store.read(CheckpointKeyLayout.manifest(last)).equals(Optional.of(lastText));
  }

  /**
   * Takes the job over again, in a store that has been removed and made anew. The numbers that were
   * used are filled in, because the operator has heard of them and fencing allows no gap.
   */
  public void rebuild() throws IOException, AttemptSupersededException {
    highest = Math.max(highest, last);
    last = 0;
    pendingCommit = null;
    if (begin(hasPostRun).isOver(hasPostRun)) {
      throw new AttemptSupersededException(attempt, last);
    }
  }

  /** Notes the checkpoint that this attempt restored. It is kept until two newer ones exist. */
  public void resumedFrom(CheckpointManifest checkpoint) {
    checkpoints.removeIf(other -> other.number() > checkpoint.number());
    base = checkpoint;
  }

  /** Notes how far a solver came that has ended early, for the manifest of its end. */
  public void solverEndedAt(@Nullable Integer percent) {
    endedEarlyAtPercent = percent;
  }

  public SolverRunSetup setup() {
    return setup;
  }

  public int nextNumber() {
    return last + 1;
  }

  /** Returns the numbers of the manifests whose dumps the hosts must keep in scratch. */
  public List<Integer> dumpsToKeepOnHosts() {
    return Stream.concat(Stream.ofNullable(pendingCommit), peerCheckpoints.stream().limit(1))
        .map(CheckpointManifest::number)
        .toList();
  }

  /** Returns the time that the newest checkpoint in the store took; zero if there is none. */
  public Duration lastCheckpointTook() {
    return checkpoints.isEmpty() ? Duration.ZERO : checkpoints.getFirst().took();
  }

  /** Returns the committed files that the next file set may refer to instead of copying. */
  public StoredFileSet base() {
    return base == null ? StoredFileSet.EMPTY : base.snapshot();
  }

  /** Returns those of a file set's files that have not been removed from the store. */
  public StoredFileSet stillStored(StoredFileSet fileSet) throws IOException {
    var keys = new HashSet<>(store.list(CheckpointKeyLayout.FILES));
    var stored = fileSet.files().stream().filter(file -> keys.containsAll(file.keys())).toList();
    return new StoredFileSet(fileSet.entries(), stored, fileSet.lineage(), fileSet.unsaved());
  }

  /** Says whether the store still has the journal, and all files of one of its manifests. */
  public boolean holds(CheckpointManifest manifest) throws IOException {
    return isIntact() && ManifestHistory.holdsFilesOf(manifest, store);
  }

  /**
   * Commits files that are already durable in the store.
   *
   * @throws IOException though the commit may have taken effect; see {@link #resolvePendingCommit}
   */
  public CheckpointManifest commit(
      Kind kind, @Nullable SolverDump dump, StoredFileSet fileSet, Duration took)
      throws IOException, AttemptSupersededException {
    if (kind == Kind.CHECKPOINT) {
      adoptFlushedPeerCheckpoints();
    }
    return commit(next(kind, dump, fileSet, took));
  }

  /** A successor takes these for checkpoints in the store, so they must be pruned as such. */
  private void adoptFlushedPeerCheckpoints() throws IOException {
    for (var oldestFirst = peerCheckpoints.descendingIterator(); oldestFirst.hasNext(); ) {
      CheckpointManifest peer = oldestFirst.next();
      if (new PeerCheckpointFlushLog(store, peer).isComplete()) {
        checkpoints.addFirst(peer.asFlushed());
        oldestFirst.remove();
      }
    }
  }

  /**
   * Completes a commit that ended in an error, if there is one. Call it before any upload: the
   * store may have taken that manifest, and new files under its number would ruin it.
   */
  public Optional<CheckpointManifest> resolvePendingCommit()
      throws IOException, AttemptSupersededException {
    return pendingCommit == null ? Optional.empty() : Optional.of(commit(pendingCommit));
  }

  public void deleteUncommittedFiles() throws IOException {
    if (pendingCommit == null) {
      CheckpointPruner.delete(
          store, store.list(CheckpointKeyLayout.filesOf(attempt, nextNumber())));
    }
  }

  /** Refuses to go on if a successor has begun, or if the store could no longer show that. */
  public void checkCurrent() throws IOException, AttemptSupersededException {
    if (isSuperseded()) {
      throw new AttemptSupersededException(attempt, nextNumber());
    }
    if (!isIntact()) {
      throw new IOException("The job's store has been removed, or its folder is not mounted.");
    }
  }

  /** Returns the newest outputs that a successor has committed. */
  public Optional<CheckpointManifest> newerOutputs() throws IOException {
    if (!isSuperseded()) {
      return Optional.empty();
    }
    return ManifestHistory.read(store, last).manifests().stream()
        .filter(manifest -> manifest.number() > last && manifest.kind().hasOutputs())
        .findFirst();
  }

  private boolean isSuperseded() throws IOException {
    return pendingCommit == null
        && store.read(CheckpointKeyLayout.manifest(nextNumber())).isPresent();
  }

  private CheckpointManifest commit(CheckpointManifest manifest)
      throws IOException, AttemptSupersededException {
    pendingCommit = manifest;
    boolean won = create(manifest);
    pendingCommit = null;
    if (!won) {
      throw new AttemptSupersededException(attempt, manifest.number());
    }
    last++;
    base = manifest;
    if (manifest.kind() == Kind.CHECKPOINT) {
      checkpoints.addFirst(manifest);
      peerCheckpoints.clear();
    } else if (manifest.kind() == Kind.PEER_CHECKPOINT) {
      peerCheckpoints.addFirst(manifest);
    }
    for (Deque<CheckpointManifest> kept : List.of(checkpoints, peerCheckpoints)) {
      while (kept.size() > ManifestHistory.CHECKPOINTS_KEPT) {
        kept.removeLast();
      }
    }
    return manifest;
  }

  /**
   * After a commit, deletes the files that neither it nor the last two checkpoints of each kind
   * need. It is safe however late it runs: a successor uses only those, and uploads under higher
   * numbers.
   */
  public void prune() throws IOException {
    var kept = new ArrayList<>(checkpoints);
    kept.addAll(peerCheckpoints);
    Stream.ofNullable(base).forEach(kept::add);
    List<String> unneeded = CheckpointPruner.unneededFiles(store, last, kept);
    // In a store that has been made anew, these numbers may be another attempt's.
    if (isIntact()) {
      CheckpointPruner.delete(store, unneeded);
    }
  }

  private CheckpointManifest next(
      Kind kind, @Nullable SolverDump dump, StoredFileSet fileSet, Duration took) {
    Integer percent = kind == Kind.FINISHED ? endedEarlyAtPercent : null;
    return new CheckpointManifest(
        VERSION, nextNumber(), attempt, kind, Instant.now(), took, setup, dump, fileSet, percent);
  }

  private boolean create(CheckpointManifest manifest) throws IOException {
    String text = manifest.serialize();
    boolean won = store.createIfAbsent(CheckpointKeyLayout.manifest(manifest.number()), text);
    if (won) {
      lastText = text;
    }
    return won;
  }
}
