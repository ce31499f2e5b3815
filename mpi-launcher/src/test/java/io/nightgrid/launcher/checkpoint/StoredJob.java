package io.nightgrid.launcher.checkpoint;

import io.nightgrid.launcher.checkpoint.Manifest.Kind;
import io.nightgrid.launcher.dialect.Dump;
import io.nightgrid.launcher.store.JobStorage;
import io.nightgrid.launcher.store.JobStorageFactory;
import io.nightgrid.launcher.store.Seaweed;
import io.nightgrid.launcher.store.Store;
import io.nightgrid.protocol.order.JobOrder;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Duration;
import java.util.Optional;

/** One attempt on one host, which commits and publishes as a launcher does. */
final class StoredJob {
  final JobStorage storage;
  final Store store;
  final Journal journal;
  final History history;
  final Path root;
  final RunDirectory directory;

  StoredJob(JobOrder.Storage where, String uid, int attempt, Path scratch) throws Exception {
    storage =
        JobStorageFactory.forJob(JobOrder.forReading(uid, uid, where, ""), Seaweed.CREDENTIALS);
    store = storage.open();
    journal = new Journal(store, attempt, new Setup("build", 4, "desktop"));
    history = journal.begin(false);
    root = Files.createDirectory(Files.createTempDirectory(scratch, "host").resolve("run"));
    directory = new RunDirectory(root, root, new Seat(attempt, 0, 0, 4), Optional.empty());
  }

  /** Writes files, given as names and texts in turn, and commits all that are there. */
  Manifest commit(Kind kind, String... namesAndTexts) throws Exception {
    for (int i = 0; i < namesAndTexts.length; i += 2) {
      Files.writeString(root.resolve(namesAndTexts[i]), namesAndTexts[i + 1]);
    }
    Snapshot files =
        directory
            .cut(null)
            .orElseThrow()
            .uploadBesideJournal(store, journal.nextNumber(), journal.base());
    Dump dump = kind == Kind.CHECKPOINT ? new Dump("state", "step 1") : null;
    Manifest manifest = journal.commit(kind, dump, files, Duration.ZERO);
    journal.prune();
    return manifest;
  }

  void publish(Manifest manifest) throws Exception {
    storage.publish(Results.of(manifest.snapshot(), Path.of(""), Path.of("")));
  }
}
