package io.nightgrid.storage.checkpoint;

import io.nightgrid.protocol.report.HostFault.Missing;
import io.nightgrid.protocol.wire.VersionedJson;
import io.nightgrid.protocol.wire.WireFormatException;
import io.nightgrid.storage.checkpoint.CheckpointManifest.Kind;
import io.nightgrid.storage.job.HostFaultException;
import io.nightgrid.storage.store.JobStore;
import java.io.IOException;
import java.util.ArrayList;
import java.util.HashSet;
import java.util.List;
import java.util.Optional;

/**
 * The recent end of a job's journal.
 *
 * @param lastNumber the highest number taken, also by a manifest that can't be read; 0 for none
 * @param manifests newest first, as far back as any checkpoint whose files may still be kept. A
 *     peer checkpoint that has been flushed is a plain one here, and of the others only the newest
 *     is listed.
 * @param unreadable the numbers in that stretch whose manifests are missing or damaged, newest
 *     first
 */
public record ManifestHistory(
    int lastNumber, List<CheckpointManifest> manifests, List<Integer> unreadable) {
  static final int CHECKPOINTS_KEPT = 2;

  /** A skipped checkpoint may lie between those that are kept. */
  private static final int CHECKPOINTS_READ = CHECKPOINTS_KEPT + 1;

  public ManifestHistory {
    manifests = List.copyOf(manifests);
    unreadable = List.copyOf(unreadable);
  }

  public static ManifestHistory read(JobStore store) throws IOException {
    return read(store, 0);
  }

  /** Reads the journal, which is known to reach at least as far as {@code taken}. */
  static ManifestHistory read(JobStore store, int taken) throws IOException {
    int last = taken;
    for (String key : store.list(CheckpointKeyLayout.MANIFESTS)) {
      last = Math.max(last, CheckpointKeyLayout.numberOfManifest(key));
    }
    var manifests = new ArrayList<CheckpointManifest>();
    var unreadable = new ArrayList<Integer>();
    int checkpoints = 0;
    for (int number = last; number > 0 && checkpoints < CHECKPOINTS_READ; number--) {
      CheckpointManifest manifest = manifestAt(store, number).orElse(null);
      if (manifest == null) {
        unreadable.add(number);
        continue;
      }
      if (manifest.kind() == Kind.PEER_CHECKPOINT
          && new PeerCheckpointFlushLog(store, manifest).isComplete()) {
        manifest = manifest.asFlushed();
      }
      if (manifest.kind() != Kind.PEER_CHECKPOINT
          || manifests.stream().noneMatch(newer -> newer.kind() == Kind.PEER_CHECKPOINT)) {
        manifests.add(manifest);
      }
      if (manifest.kind() == Kind.PRUNED) {
        break;
      }
      checkpoints += manifest.kind() == Kind.CHECKPOINT ? 1 : 0;
    }
    return new ManifestHistory(last, manifests, unreadable);
  }

  /** Returns a manifest as it is stored, or nothing if it is missing or damaged. */
  static Optional<CheckpointManifest> manifestAt(JobStore store, int number) throws IOException {
    String key = CheckpointKeyLayout.manifest(number);
    String text = store.read(key).orElse(null);
    if (text == null || CheckpointManifest.hasWrongChecksum(text)) {
      return Optional.empty();
    }
    try {
      // Skipping a newer format as if it were damage would throw its work away. It is
      // no fault of the job either: other hosts may have been upgraded.
      int version = VersionedJson.read(text, Header.class, Integer.MAX_VALUE).version();
      if (version > CheckpointManifest.VERSION) {
        throw new IOException(
            "The job's %s has version %d, and this launcher reads up to %d. Upgrade Nightgrid here."
                .formatted(key, version, CheckpointManifest.VERSION));
      }
      return CheckpointManifest.isIntact(text)
          ? Optional.of(
              VersionedJson.read(text, CheckpointManifest.class, CheckpointManifest.VERSION))
          : Optional.empty();
    } catch (WireFormatException damaged) {
      return Optional.empty();
    }
  }

  /** Leaves out of a list of dumps, newest first, those that have been pruned in the usual way. */
  public static List<CheckpointManifest> unpruned(List<CheckpointManifest> dumps, JobStore store)
      throws IOException {
    var left = new ArrayList<CheckpointManifest>();
    for (CheckpointManifest dump : dumps) {
      if (left.size() < CHECKPOINTS_KEPT || holdsFilesOf(dump, store)) {
        left.add(dump);
      }
    }
    return left;
  }

  static boolean holdsFilesOf(CheckpointManifest manifest, JobStore store) throws IOException {
    var keys = new HashSet<>(store.list(CheckpointKeyLayout.FILES));
    return keys.containsAll(manifest.snapshot().keys());
  }

  /**
   * Refuses a store that lacks a manifest which the leader or the operator knows of. Its files
   * would seem lost, and the job would start again and prune them.
   */
  public static void requireManifest(JobStore store, int number) throws IOException {
    String key = CheckpointKeyLayout.manifest(number);
    if (store.read(key).isEmpty()) {
      throw new HostFaultException(
          Missing.JOB_FILE,
          ("The job's store lacks %s, which was committed. Mount the same folder on every host. If"
                  + " the store has been deleted, submit a new job.")
              .formatted(key));
    }
  }

  /** Says whether nothing is left to run. */
  public boolean isOver(boolean hasPostRun) {
    return finished().isPresent() && (!hasPostRun || newest(Kind.POST_RUN).isPresent());
  }

  /** Says whether an attempt has ended in an error since the given manifest. */
  public boolean failedSince(int number) {
    return newest(Kind.FAILED).filter(failed -> failed.number() > number).isPresent();
  }

  /** Returns the unreadable manifests that are newer than the given one, newest first. */
  public List<Integer> unreadableAfter(int number) {
    return unreadable.stream().filter(other -> other > number).toList();
  }

  public Optional<CheckpointManifest> outputs() {
    return manifests.stream().filter(found -> found.kind().hasOutputs()).findFirst();
  }

  /** Returns the manifests from which another job could start, newest first. */
  public List<CheckpointManifest> dumps() {
    return manifests.stream()
        .filter(found -> found.dump() != null && found.kind() != Kind.PEER_CHECKPOINT)
        .toList();
  }

  private Optional<CheckpointManifest> newest(Kind kind) {
    return manifests.stream().filter(found -> found.kind() == kind).findFirst();
  }

  public Optional<CheckpointManifest> finished() {
    // A store that was removed during postRun, and rebuilt, has no other record of the end.
    return newest(Kind.FINISHED).or(() -> newest(Kind.POST_RUN));
  }

  /** Returns the checkpoints to try, newest first. */
  public List<CheckpointManifest> checkpoints() {
    return manifests.stream().filter(found -> found.kind() == Kind.CHECKPOINT).toList();
  }

  /** What every version of a manifest has in common. */
  record Header(int version) {}
}
