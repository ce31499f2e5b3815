package io.nightgrid.launcher.app;

import static io.nightgrid.protocol.report.AttemptOutcome.Kind.FINISHED;
import static io.nightgrid.protocol.report.AttemptOutcome.Kind.INTERRUPTED;
import static io.nightgrid.protocol.report.AttemptOutcome.Kind.STOPPED;
import static org.assertj.core.api.Assertions.assertThat;

import io.nightgrid.protocol.order.CheckpointOrder;
import io.nightgrid.protocol.report.AttemptOutcome;
import io.nightgrid.storage.backend.folder.FolderJobStore;
import io.nightgrid.storage.checkpoint.CheckpointManifest;
import io.nightgrid.storage.checkpoint.ManifestHistory;
import io.nightgrid.storage.checkpoint.StoredFile;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Duration;
import java.util.List;
import org.junit.jupiter.api.AutoClose;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

/** Real launchers that can't read a checkpoint. The first host is always ws-0. */
class DamagedCheckpointIT {
  @TempDir Path base;
  @AutoClose private TestJob job;
  private LsDynaStandIn solver;
  private Path store;
  private CheckpointManifest newest;
  private CheckpointManifest older;

  @BeforeEach
  void takeTwoCheckpoints() throws Exception {
    job = new TestJob(base);
    job.write("main.k", LsDynaStandIn.deck(20));
    solver = new LsDynaStandIn(job).gate();
    job.checkpoint = new CheckpointOrder(Duration.ofMillis(200), Duration.ofMinutes(2), null);
    store = job.folder.resolve(".nightgrid").resolve(job.uid);
    stopAfterTwoCheckpoints(job.start(2).get(0), 1);
    List<CheckpointManifest> checkpoints =
        ManifestHistory.read(new FolderJobStore(store)).checkpoints();
    newest = checkpoints.get(0);
    older = checkpoints.get(1);
  }

  @Test
  void oneHostThatCanReadNothingNeverCostsTheJobACheckpoint() throws Exception {
    Path files = Files.move(store.resolve("files"), base.resolve("unseen"));

    assertThat(interruption()).contains("On ws-0, checkpoint " + newest.number(), "reads it again");
    assertThat(interruption()).contains("checkpoint " + older.number(), "reads it again");
    assertThat(interruption()).contains("No other host has confirmed");

    Files.move(files, store.resolve("files"));
    solver.openGate();
    assertThat(job.start(2).get(0).awaitEnd(FINISHED).restored()).isEqualTo(newest.report());
  }

  @Test
  void checkpointsThatTwoHostsCannotReadArePassedOverAndNeverPruned() throws Exception {
    // Every host reads the input, which the two checkpoints share.
    StoredFile input =
        newest.snapshot().files().stream()
            .filter(file -> file.path().endsWith("main.k"))
            .findFirst()
            .orElseThrow();
    Files.writeString(store.resolve(input.key()), "torn");

    AttemptOutcome again = stopAfterTwoCheckpoints(job.start(1, 1).get(0), newest.number() + 1);

    assertThat(again.restored()).isNull();
    for (CheckpointManifest passedOver : List.of(newest, older)) {
      assertThat(passedOver.snapshot().files())
          .allSatisfy(file -> assertThat(store.resolve(file.key())).exists());
    }
  }

  @Test
  void onlyHostOfASiteFallsBackWhenItFindsAManifestDamagedTwice() throws Exception {
    Files.writeString(store.resolve("manifests/%06d.json".formatted(newest.number())), "torn");
    solver.openGate();

    assertThat(interruption()).contains("manifest " + newest.number());

    assertThat(job.start(2).get(0).awaitEnd(FINISHED).restored()).isEqualTo(older.report());
    assertThat(job.result("d3plot"))
        .hasSameBinaryContentAs(solver.reference(2, LsDynaStandIn.deck(20)));
  }

  private String interruption() throws Exception {
    return job.start(2).get(0).awaitEnd(INTERRUPTED).message();
  }

  private static AttemptOutcome stopAfterTwoCheckpoints(LauncherProcess leader, int started)
      throws Exception {
    leader.awaitProgress(now -> now.latest() != null && now.latest().number() >= started + 2);
    leader.terminate();
    return leader.awaitEnd(STOPPED);
  }
}
