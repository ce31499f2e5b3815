package io.nightgrid.storage.checkpoint;

import io.nightgrid.storage.checkpoint.CheckpointManifest.Kind;
import io.nightgrid.storage.store.JobStore;
import java.io.IOException;
import java.util.List;
import java.util.Optional;
import java.util.Set;
import java.util.stream.Stream;

/**
 * The store's record of which hosts' shares of a peer checkpoint's dump have reached it.
 *
 * <p>The manifest was committed under the usual fencing, and fixes every share's keys and
 * checksums. So any host may upload any share at any time, even twice, with no leader.
 */
public record PeerCheckpointFlushLog(JobStore store, CheckpointManifest manifest) {
  /**
   * Returns the log of a peer checkpoint that this attempt has committed, if it is still of use.
   */
  public static Optional<PeerCheckpointFlushLog> find(JobStore store, int attempt, int number)
      throws IOException {
    CheckpointManifest manifest = ManifestHistory.manifestAt(store, number).orElse(null);
    if (manifest == null
        || manifest.kind() != Kind.PEER_CHECKPOINT
        || manifest.attempt() != attempt) {
      return Optional.empty();
    }
    var log = new PeerCheckpointFlushLog(store, manifest);
    return log.isObsolete() ? Optional.empty() : Optional.of(log);
  }

  /** Returns the files of the dump that one host has written. */
  public static List<StoredFile> shareOf(StoredFileSet files, int host) {
    return dumpFiles(files).filter(file -> CheckpointKeyLayout.hostOf(file.key()) == host).toList();
  }

  private static Stream<StoredFile> dumpFiles(StoredFileSet files) {
    return files.files().stream().filter(file -> file.role() == StoredFile.Role.DUMP);
  }

  /** Says whether a host has a share that is not yet in the store. */
  public boolean lacksShareOf(int host) throws IOException {
    return !shareOf(manifest.snapshot(), host).isEmpty() && store.read(keyOf(host)).isEmpty();
  }

  /** Records that a share is durable, unless the job has gone on and may have pruned the rest. */
  public void markFlushed(int host) throws IOException {
    if (!isObsolete()) {
      store.createIfAbsent(keyOf(host), "flushed\n");
    }
  }

  boolean isComplete() throws IOException {
    var hosts = dumpFiles(manifest.snapshot()).map(file -> CheckpointKeyLayout.hostOf(file.key()));
    for (int host : hosts.distinct().toList()) {
      if (lacksShareOf(host)) {
        return false;
      }
    }
    return true;
  }

  /** Says whether the store has a later dump, the job's end, or a later attempt. */
  private boolean isObsolete() throws IOException {
    for (int number = manifest.number() + 1; ; number++) {
      CheckpointManifest later = ManifestHistory.manifestAt(store, number).orElse(null);
      if (later == null) {
        return false;
      }
      if (later.attempt() != manifest.attempt()
          || !Set.of(Kind.PEER_CHECKPOINT, Kind.FAILED, Kind.STOPPED).contains(later.kind())) {
        return true;
      }
    }
  }

  private String keyOf(int host) {
    return CheckpointKeyLayout.flushMarker(manifest.attempt(), manifest.number(), host);
  }
}
