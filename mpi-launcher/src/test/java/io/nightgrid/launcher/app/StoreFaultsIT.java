package io.nightgrid.launcher.app;

import static io.nightgrid.protocol.report.AttemptOutcome.Kind.FINISHED;
import static io.nightgrid.protocol.report.AttemptOutcome.Kind.INTERRUPTED;
import static io.nightgrid.protocol.report.AttemptOutcome.Kind.STOPPED;
import static org.assertj.core.api.Assertions.assertThat;

import io.nightgrid.protocol.order.CheckpointOrder;
import io.nightgrid.protocol.report.AttemptProgress;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.nio.file.attribute.PosixFilePermissions;
import java.time.Duration;
import java.time.Instant;
import java.util.List;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

/** Real launchers whose store refuses them, hangs, or has been taken over. */
class StoreFaultsIT {
  @TempDir Path base;
  private TestJob job;
  private Path store;

  @BeforeEach
  void makeJob() throws IOException {
    job = new TestJob(base);
    store = job.folder.resolve(".nightgrid").resolve(job.uid);
  }

  @AfterEach
  void killWhatIsLeft() {
    job.close();
  }

  @Test
  void hungStoreIsReportedWhileLammpsGoesOnAndTheHostIsStillLeft() throws Exception {
    job.write("in.impact", Files.readString(TestJob.CHECKOUT.resolve("examples/impact/in.impact")));
    job.args = List.of("-var", "chunks", "1000", "-var", "pace", "0.1");
    job.checkpoint = new CheckpointOrder(Duration.ofSeconds(1), Duration.ofSeconds(2), null);
    LauncherProcess leader = job.start(1).get(0);
    leader.awaitProgress(now -> now.stage() == AttemptProgress.Stage.SOLVING);

    // Whoever opens a pipe waits for a writer, as if for a server that has gone.
    var pipes = new ProcessBuilder("sh", "-c", "mkfifo -m 666 $(seq -f %06g.json 2 99)");
    pipes.directory(store.resolve("manifests").toFile()).start().waitFor();

    // On a busy machine, the first dump may be reported as overdue before the store hangs.
    AttemptProgress hung =
        leader.awaitProgress(
            now ->
                String.valueOf(now.problem()).contains("store is slow or hung")
                    && now.percentDone() != null);
    leader.awaitProgress(now -> now.percentDone() > hung.percentDone() + 0.2);
    leader.terminate();
    assertThat(leader.awaitEnd(STOPPED).message()).contains("had run out", "store is slow or hung");
  }

  @Test
  void runThatFinishesWhileItsStoreIsReadOnlyIsKeptUntilTheStoreTakesIt() throws Exception {
    job.write("main.k", LsDynaStandIn.deck(50));
    LsDynaStandIn solver = new LsDynaStandIn(job).gate();
    job.checkpoint = new CheckpointOrder(Duration.ofMillis(300), Duration.ofMinutes(2), null);
    LauncherProcess leader = job.start(1).get(0);
    leader.awaitProgress(now -> now.stage() == AttemptProgress.Stage.SOLVING);

    permit("r-x------");
    // On a busy machine, the first dump may be reported as overdue before the store refuses it.
    AttemptProgress refused =
        leader.awaitProgress(now -> now.problem() != null && now.problem().contains("store"));
    assertThat(refused.problem()).contains("did not take the checkpoint", "Permission denied");
    solver.openGate();
    leader.awaitProgress(now -> now.problem() != null && now.problem().contains("final outputs"));
    permit("rwx------");

    assertThat(leader.awaitEnd(FINISHED).message()).doesNotContain("store");
    assertThat(job.result("d3plot"))
        .hasSameBinaryContentAs(solver.reference(1, LsDynaStandIn.deck(50)));
  }

  @Test
  void attemptThatWakesAfterItsSuccessorHasFinishedChangesNothing() throws Exception {
    job.write("main.k", LsDynaStandIn.deck(200));
    LsDynaStandIn solver = new LsDynaStandIn(job).gate().behave("CYCLE_MS", 20);
    job.checkpoint = new CheckpointOrder(Duration.ofSeconds(1), Duration.ofMinutes(2), null);
    LauncherProcess cutOff = job.start(1).get(0);
    cutOff.awaitProgress(now -> now.latest() != null);
    cutOff.signal("STOP");

    solver.behave("CYCLE_MS", 0).behave("GATE", base);
    job.start(1).get(0).awaitEnd(FINISHED);
    cutOff.signal("CONT");

    assertThat(cutOff.awaitEnd(INTERRUPTED).message()).contains("taken the job over");
    assertThat(job.result("d3plot"))
        .hasSameBinaryContentAs(solver.reference(1, LsDynaStandIn.deck(200)));
    assertThat(job.result("mes0000")).content().contains("termination time reached");
  }

  @Test
  void periodicCheckpointWaitsForItsSlotAndNoLonger() throws Exception {
    job.write("main.k", LsDynaStandIn.deck(20));
    new LsDynaStandIn(job).gate();
    LauncherProcess leader;
    Instant slot;
    Duration lead = Duration.ofSeconds(2);
    // On a busy machine an attempt may start after its slot. The next then gets longer.
    do {
      job.close();
      lead = lead.multipliedBy(2);
      slot = Instant.now().plus(lead);
      job.checkpoint = new CheckpointOrder(Duration.ofHours(1), Duration.ofMinutes(2), slot);
      leader = job.start(1).get(0);
      leader.awaitProgress(now -> now.percentDone() != null);
    } while (Instant.now().plusSeconds(1).isAfter(slot));

    AttemptProgress saved =
        leader.awaitProgress(now -> now.latest() != null && !now.latest().equals(now.restored()));

    assertThat(saved.latest().committedAt()).isAfter(slot);
  }

  private void permit(String permissions) throws IOException {
    Files.setPosixFilePermissions(
        store.resolve("manifests"), PosixFilePermissions.fromString(permissions));
  }
}
