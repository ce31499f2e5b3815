package io.nightgrid.launcher.rundirectory;

import io.nightgrid.protocol.order.JobOrder;
import io.nightgrid.storage.JobStorageFactory;
import io.nightgrid.storage.backend.JobStorage;
import io.nightgrid.storage.checkpoint.CheckpointManifest;
import io.nightgrid.storage.checkpoint.CheckpointManifest.Kind;
import io.nightgrid.storage.checkpoint.ManifestHistory;
import io.nightgrid.storage.checkpoint.ManifestJournal;
import io.nightgrid.storage.checkpoint.SolverDump;
import io.nightgrid.storage.checkpoint.SolverRunSetup;
import io.nightgrid.storage.checkpoint.StoredFileSet;
import io.nightgrid.storage.store.JobStore;
import io.nightgrid.storage.testing.JobFolderTestBase;
import io.nightgrid.storage.testing.SeaweedFsServer;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Duration;
import java.util.Optional;

/** One attempt on one host, which commits and publishes as a launcher does. */
public final class CommittingTestJob {
  public final JobStorage storage;
  public final JobStore store;
  public final ManifestJournal journal;
  final ManifestHistory history;
  public final Path root;
  public final RunDirectory directory;

  public CommittingTestJob(JobOrder.Storage where, String uid, int attempt, Path scratch)
      throws Exception {
    storage =
        JobStorageFactory.forJob(
            JobOrder.forReading(uid, uid, where, ""), SeaweedFsServer.CREDENTIALS);
    store = storage.open();
    journal = new ManifestJournal(store, attempt, new SolverRunSetup("build", 4, "desktop"));
    history = journal.begin(false);
    root = Files.createDirectory(Files.createTempDirectory(scratch, "host").resolve("run"));
    directory = new RunDirectory(root, root, new HostRankRange(attempt, 0, 0, 4), Optional.empty());
  }

  /** Writes files, given as names and texts in turn, and commits all that are there. */
  public CheckpointManifest commit(Kind kind, String... namesAndTexts) throws Exception {
    for (int i = 0; i < namesAndTexts.length; i += 2) {
      Files.writeString(root.resolve(namesAndTexts[i]), namesAndTexts[i + 1]);
    }
    StoredFileSet files =
        directory
            .capture(null)
            .orElseThrow()
            .uploadCheckingStore(store, journal.nextNumber(), journal.base());
    SolverDump dump = kind == Kind.CHECKPOINT ? new SolverDump("state", "step 1") : null;
    CheckpointManifest manifest = journal.commit(kind, dump, files, Duration.ZERO);
    journal.prune();
    return manifest;
  }

  public void publish(CheckpointManifest manifest) throws Exception {
    JobFolderTestBase.publish(
        storage, ResultFileMapper.toResults(manifest.snapshot(), Path.of(""), Path.of("")));
  }
}
