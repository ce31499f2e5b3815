package io.nightgrid.launcher.retention;

import static org.assertj.core.api.Assertions.assertThat;

import io.nightgrid.launcher.rundirectory.CommittingTestJob;
import io.nightgrid.protocol.order.JobOrder;
import io.nightgrid.storage.checkpoint.CheckpointDamageLog;
import io.nightgrid.storage.checkpoint.CheckpointKeyLayout;
import io.nightgrid.storage.checkpoint.CheckpointManifest;
import io.nightgrid.storage.checkpoint.CheckpointManifest.Kind;
import io.nightgrid.storage.checkpoint.StoredFile;
import io.nightgrid.storage.results.PublishedCopyIndex;
import io.nightgrid.storage.results.RetiredStoreReader;
import io.nightgrid.storage.store.JobStoreCatalog;
import io.nightgrid.storage.store.RetiredStoreMarker;
import java.io.IOException;
import java.nio.file.Path;
import java.time.Duration;
import java.time.Instant;
import java.util.List;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

/** What becomes of the stores of ended jobs, in every kind of storage. */
abstract class EndedStoresContract {
  @TempDir Path scratch;

  /** Returns one of several folders that lie side by side. */
  abstract JobOrder.Storage folder(String name) throws IOException;

  /** Writes a file as a user would. The path begins with a folder's name. */
  abstract void write(String path, String text) throws IOException;

  @Test
  void succeededJobKeepsNoCopyOfItsResultsAndItsLastDumpStillComesBackWhole() throws Exception {
    CommittingTestJob job = start("door", "job");
    job.commit(Kind.CHECKPOINT, "plot", "1");
    CheckpointManifest dump =
        job.commit(Kind.CHECKPOINT, "plot", "12", "mesh", "m", "state", "old");
    new CheckpointDamageLog(job.store)
        .markSkipped(job.commit(Kind.CHECKPOINT, "state", "torn").number());
    job.publish(job.commit(Kind.FINISHED, "plot", "123", "state", "newer"));

    FinishedStoreCleaner.retire(job.storage);
    FinishedStoreCleaner.retire(job.storage);

    assertThat(job.store.list(CheckpointKeyLayout.FILES))
        .containsOnly(CheckpointKeyLayout.file(1, dump.number(), 0, "state"));
    job.directory.resume(dump, new RetiredStoreReader(job.store, job.storage.results()));
    assertThat(job.root.resolve("plot")).hasContent("12");
    assertThat(job.root.resolve("mesh")).hasContent("m");
    assertThat(job.root.resolve("state")).hasContent("old");

    PublishedCopyIndex copies = PublishedCopyIndex.of(job.store);
    write("door/results/job/plot", "123, as a copy or an append leaves it");
    assertThat(copies.firstMissingFrom(job.storage.results())).isEmpty();
    write("door/results/job/plot", "edited");
    assertThat(copies.firstMissingFrom(job.storage.results())).contains("plot");
  }

  @Test
  void failedJobDropsItsOutputsOnlyOncePublishedAndKeepsWhatItsCheckpointNeeds() throws Exception {
    CommittingTestJob job = start("door", "job");
    CheckpointManifest checkpoint = job.commit(Kind.CHECKPOINT, "mesh", "m", "plot", "1");
    CheckpointManifest failed = job.commit(Kind.FAILED, "plot", "12");

    FinishedStoreCleaner.dropPublished(job.store, job.storage.results(), failed);
    assertThat(job.journal.holds(failed)).isTrue();
    job.publish(failed);
    FinishedStoreCleaner.dropPublished(job.store, job.storage.results(), failed);

    assertThat(job.store.list(CheckpointKeyLayout.FILES)).hasSameElementsAs(keysOf(checkpoint));
  }

  @Test
  void laterJobBesideThemRemovesExpiredStoresAndCutsIdleOnesToASoundCheckpoint() throws Exception {
    CommittingTestJob succeeded = start("door", "succeeded");
    succeeded.commit(Kind.CHECKPOINT, "plot", "draft");
    succeeded.publish(succeeded.commit(Kind.FINISHED, "plot", "final text"));
    FinishedStoreCleaner.retire(succeeded.storage);
    CommittingTestJob idle = start("door", "idle");
    idle.commit(Kind.CHECKPOINT, "state", "1");
    CheckpointManifest last = idle.commit(Kind.CHECKPOINT, "state", "12");
    CommittingTestJob damaged = start("roof", "damaged");
    damaged.commit(Kind.CHECKPOINT, "state", "1");
    CheckpointManifest torn = damaged.commit(Kind.CHECKPOINT, "state", "12");
    write("roof/.nightgrid/damaged/" + keysOf(torn).get(0), "torn");
    write("door/.nightgrid/inputs/list.json", "{}");
    JobStoreCatalog later = start("roof", "later").storage.catalog();
    Instant expiry = Instant.now().plus(RetiredStoreMarker.KEPT_FOR);

    OldStoreSweeper.run(later, "later", expiry.minus(Duration.ofDays(1)));
    assertThat(succeeded.store.list(CheckpointKeyLayout.FILES)).hasSize(1);
    assertThat(idle.store.list(CheckpointKeyLayout.FILES)).hasSize(2);
    OldStoreSweeper.run(later, "later", expiry);

    assertThat(succeeded.store.list("")).isEmpty();
    assertThat(succeeded.storage.results().list()).hasSize(1);
    assertThat(idle.storage.catalog().uids()).contains("idle").doesNotContain("inputs");
    assertThat(idle.store.list(CheckpointKeyLayout.FILES)).isEqualTo(keysOf(last));
    assertThat(damaged.store.list(CheckpointKeyLayout.FILES)).hasSize(2);
  }

  CommittingTestJob start(String folder, String uid) throws Exception {
    return new CommittingTestJob(folder(folder), uid, 1, scratch);
  }

  private static List<String> keysOf(CheckpointManifest manifest) {
    return manifest.snapshot().files().stream().map(StoredFile::key).toList();
  }
}
