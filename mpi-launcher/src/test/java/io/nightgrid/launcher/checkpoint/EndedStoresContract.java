package io.nightgrid.launcher.checkpoint;

import static org.assertj.core.api.Assertions.assertThat;

import io.nightgrid.launcher.checkpoint.Manifest.Kind;
import io.nightgrid.launcher.store.PublishedCopies;
import io.nightgrid.launcher.store.Retired;
import io.nightgrid.launcher.store.RetiredStore;
import io.nightgrid.launcher.store.StoreCatalog;
import io.nightgrid.protocol.order.JobOrder;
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
    StoredJob job = start("door", "job");
    job.commit(Kind.CHECKPOINT, "plot", "1");
    Manifest dump = job.commit(Kind.CHECKPOINT, "plot", "12", "mesh", "m", "state", "old");
    new DamageReports(job.store).passOver(job.commit(Kind.CHECKPOINT, "state", "torn").number());
    job.publish(job.commit(Kind.FINISHED, "plot", "123", "state", "newer"));

    Retirement.retire(job.storage);
    Retirement.retire(job.storage);

    assertThat(job.store.list(Keys.FILES)).containsOnly(Keys.file(1, dump.number(), 0, "state"));
    job.directory.restore(dump.snapshot(), new RetiredStore(job.store, job.storage.results()));
    assertThat(job.root.resolve("plot")).hasContent("12");
    assertThat(job.root.resolve("mesh")).hasContent("m");
    assertThat(job.root.resolve("state")).hasContent("old");

    PublishedCopies copies = PublishedCopies.of(job.store);
    write("door/results/job/plot", "123, as a copy or an append leaves it");
    assertThat(copies.firstMissingFrom(job.storage.results())).isEmpty();
    write("door/results/job/plot", "edited");
    assertThat(copies.firstMissingFrom(job.storage.results())).contains("plot");
  }

  @Test
  void failedJobDropsItsOutputsOnlyOncePublishedAndKeepsWhatItsCheckpointNeeds() throws Exception {
    StoredJob job = start("door", "job");
    Manifest checkpoint = job.commit(Kind.CHECKPOINT, "mesh", "m", "plot", "1");
    Manifest failed = job.commit(Kind.FAILED, "plot", "12");

    Retirement.dropPublished(job.store, job.storage.results(), failed);
    assertThat(job.journal.holds(failed)).isTrue();
    job.publish(failed);
    Retirement.dropPublished(job.store, job.storage.results(), failed);

    assertThat(job.store.list(Keys.FILES)).hasSameElementsAs(keysOf(checkpoint));
  }

  @Test
  void laterJobBesideThemRemovesExpiredStoresAndCutsIdleOnesToASoundCheckpoint() throws Exception {
    StoredJob succeeded = start("door", "succeeded");
    succeeded.commit(Kind.CHECKPOINT, "plot", "draft");
    succeeded.publish(succeeded.commit(Kind.FINISHED, "plot", "final text"));
    Retirement.retire(succeeded.storage);
    StoredJob idle = start("door", "idle");
    idle.commit(Kind.CHECKPOINT, "state", "1");
    Manifest last = idle.commit(Kind.CHECKPOINT, "state", "12");
    StoredJob damaged = start("roof", "damaged");
    damaged.commit(Kind.CHECKPOINT, "state", "1");
    Manifest torn = damaged.commit(Kind.CHECKPOINT, "state", "12");
    write("roof/.nightgrid/damaged/" + keysOf(torn).get(0), "torn");
    write("door/.nightgrid/inputs/list.json", "{}");
    StoreCatalog later = start("roof", "later").storage.catalog();
    Instant expiry = Instant.now().plus(Retired.KEPT_FOR);

    StoreSweep.run(later, "later", expiry.minus(Duration.ofDays(1)));
    assertThat(succeeded.store.list(Keys.FILES)).hasSize(1);
    assertThat(idle.store.list(Keys.FILES)).hasSize(2);
    StoreSweep.run(later, "later", expiry);

    assertThat(succeeded.store.list("")).isEmpty();
    assertThat(succeeded.storage.results().list()).hasSize(1);
    assertThat(idle.storage.catalog().uids()).contains("idle").doesNotContain("inputs");
    assertThat(idle.store.list(Keys.FILES)).isEqualTo(keysOf(last));
    assertThat(damaged.store.list(Keys.FILES)).hasSize(2);
  }

  StoredJob start(String folder, String uid) throws Exception {
    return new StoredJob(folder(folder), uid, 1, scratch);
  }

  private static List<String> keysOf(Manifest manifest) {
    return manifest.snapshot().files().stream().map(StoredFile::key).toList();
  }
}
