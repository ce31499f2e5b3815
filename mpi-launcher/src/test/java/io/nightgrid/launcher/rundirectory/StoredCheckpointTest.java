package io.nightgrid.launcher.rundirectory;

import static org.assertj.core.api.Assertions.assertThat;

import io.nightgrid.launcher.retention.FinishedStoreCleaner;
import io.nightgrid.protocol.order.JobOrder;
import io.nightgrid.storage.JobStorageFactory;
import io.nightgrid.storage.backend.JobStorage;
import io.nightgrid.storage.backend.folder.FolderJobStore;
import io.nightgrid.storage.checkpoint.CheckpointKeyLayout;
import io.nightgrid.storage.checkpoint.CheckpointManifest;
import io.nightgrid.storage.checkpoint.ManifestHistory;
import io.nightgrid.storage.checkpoint.SolverDump;
import io.nightgrid.storage.checkpoint.SolverRunSetup;
import io.nightgrid.storage.files.FileSystemUtil;
import io.nightgrid.storage.results.RetiredStoreReader;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.nio.file.attribute.FileTime;
import java.time.Instant;
import java.util.Optional;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

/**
 * The sample is a store of version 1. It is never edited, and every later release resumes from it.
 */
class StoredCheckpointTest {
  private static final Path SAMPLES = Path.of("../libs/storage/src/test/resources/stored/v1");
  private static final String UID = "3ebd775b-e1c2-406f-b32f-6fe141ad6c08";

  @Test
  void checkpointOfTwoHostsIsRestoredOnOne(@TempDir Path scratch) throws Exception {
    var store = new FolderJobStore(SAMPLES.resolve("store"));
    Path run = scratch.resolve("run");

    ManifestHistory history = ManifestHistory.read(store);
    CheckpointManifest checkpoint = history.checkpoints().get(0);
    new RunDirectory(run, run, new HostRankRange(2, 0, 0, 4), Optional.empty())
        .restore(checkpoint.snapshot(), store);

    assertThat(history.manifests()).hasSize(2);
    assertThat(checkpoint.setup())
        .isEqualTo(new SolverRunSetup("45dc084e-14704", 4, "workstation"));
    assertThat(checkpoint.dump()).isEqualTo(new SolverDump("d3dump01", "cycle 900"));
    assertThat(run.toFile().list())
        .containsOnly("main.k", "glstat", "d3dump01.0000", "d3dump01.0002");
    assertThat(run.resolve("d3dump01.0002")).hasContent("the state of rank 2");
  }

  @Test
  void jobResumesFromItAndPublishesOverItsResults(@TempDir Path base) throws Exception {
    Path folder = Files.createDirectory(base.resolve("door"));
    Path store = copy(SAMPLES.resolve("store"), folder.resolve(".nightgrid/" + UID));
    Files.delete(store.resolve("retired.json"));
    Path results = copy(SAMPLES.resolve("results"), folder.resolve("results/" + UID));
    Files.setLastModifiedTime(
        Files.copy(
            store.resolve(CheckpointKeyLayout.file(1, 2, 0, "glstat")), results.resolve("glstat")),
        FileTime.from(Instant.parse("2026-12-25T19:22:02.475955198Z")));

    var job = new CommittingTestJob(new JobOrder.Storage(folder.toString(), null), UID, 2, base);
    CheckpointManifest checkpoint = job.history.checkpoints().get(0);
    job.directory.resume(checkpoint, job.store);
    job.journal.resumedFrom(checkpoint);
    String energies = Files.readString(job.root.resolve("glstat")) + "more energies\n";
    Files.delete(job.root.resolve("d3dump01.0000"));
    Files.delete(job.root.resolve("d3dump01.0002"));
    job.publish(job.commit(CheckpointManifest.Kind.FINISHED, "glstat", energies));
    FinishedStoreCleaner.retire(job.storage);

    assertThat(job.storage.results().list()).extracting("name").containsOnly("glstat");
    assertThat(results.resolve("glstat")).hasContent("the energies\nmore energies");
    assertThat(job.store.list(CheckpointKeyLayout.FILES))
        .hasSize(3)
        .noneMatch(key -> key.endsWith("glstat"));
    job.directory.resume(checkpoint, new RetiredStoreReader(job.store, job.storage.results()));
    assertThat(job.root.resolve("glstat")).hasContent("the energies");
  }

  @Test
  void retiredStoreHoldsAllThatARestartNeeds(@TempDir Path base) throws Exception {
    var where = new JobOrder.Storage(base.toString(), null);
    copy(SAMPLES.resolve("store"), base.resolve(".nightgrid/" + UID));
    JobStorage source = JobStorageFactory.forJob(JobOrder.forReading("door", UID, where, ""));
    var job = new CommittingTestJob(where, "longer", 1, base);

    var store = new RetiredStoreReader(source.storeOf(UID), source.results());
    job.directory.add(ManifestHistory.read(store).dumps().get(0).snapshot(), store);

    assertThat(job.root.resolve("glstat")).hasContent("the energies");
  }

  private static Path copy(Path sample, Path target) throws IOException {
    for (Path file : FileSystemUtil.filesBelow(sample).keySet()) {
      Path copy = target.resolve(sample.relativize(file));
      Files.createDirectories(copy.getParent());
      Files.copy(file, copy);
    }
    return target;
  }
}
