package io.nightgrid.launcher.app;

import static io.nightgrid.protocol.report.AttemptOutcome.Kind.FAILED;
import static io.nightgrid.protocol.report.AttemptOutcome.Kind.FINISHED;
import static io.nightgrid.protocol.report.AttemptOutcome.Kind.INTERRUPTED;
import static io.nightgrid.protocol.report.AttemptOutcome.Kind.STOPPED;
import static org.assertj.core.api.Assertions.assertThat;

import io.nightgrid.protocol.order.CheckpointOrder;
import io.nightgrid.protocol.report.AttemptOutcome;
import io.nightgrid.protocol.report.AttemptProgress;
import io.nightgrid.protocol.report.CheckpointReport;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Duration;
import java.util.List;
import java.util.Map;
import java.util.concurrent.TimeUnit;
import org.junit.jupiter.api.AutoClose;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

/** Real launchers, Open MPI and LAMMPS, on the example that users are given. */
class LammpsIT {
  private static final Path IMPACT = InterruptedLammps.INPUTS.resolve("self-pausing.in");

  @TempDir Path base;
  @AutoClose private TestJob job;

  @BeforeEach
  void writeInput() throws IOException {
    job = new TestJob(base);
    job.write("in.impact", Files.readString(IMPACT));
  }

  @Test
  void jobThatIsStoppedLosesAHostAndMovesEndsAsAnUninterruptedRunDoes() throws Exception {
    Path gate = base.resolve("gate");
    job.args = List.of("-var", "pace", "0.1", "-var", "gate", "" + gate);

    // A follower is told to stop, long before the first running restart is due.
    List<LauncherProcess> first = job.start(4, 4, 4);
    first.get(0).awaitProgress(progress -> progress.percentDone() != null);
    first.get(2).terminate();
    CheckpointReport atStop = first.get(0).awaitEnd(STOPPED).latest();
    first.get(1).awaitEnd(STOPPED);
    first.get(2).awaitEnd(STOPPED);
    assertThat(atStop.position()).matches("step [1-9][0-9]*");
    assertThat(job.result("log.lammps")).exists();
    assertThat(job.result("final.dump")).doesNotExist();

    // A follower dies after a running restart. An edit of the input no longer reaches the job.
    job.write("in.impact", "no_such_command");
    job.checkpoint = new CheckpointOrder(Duration.ofMillis(500), Duration.ofMinutes(2), null);
    List<LauncherProcess> second = job.start(2, 6, 4);
    AttemptProgress running =
        second.get(0).awaitProgress(now -> now.latest() != null && now.latest().attempt() == 2);
    assertThat(running.restored()).isEqualTo(atStop);
    second.get(1).kill();
    AttemptOutcome lost = second.get(0).awaitEnd(INTERRUPTED);
    second.get(2).awaitEnd(INTERRUPTED);
    assertThat(lost.message()).contains("ws-1");

    Files.createFile(gate);
    AttemptOutcome finished = job.start(12).get(0).awaitEnd(FINISHED);
    assertThat(finished.restored().attempt()).isEqualTo(2);
    Path reference = runWithoutNightgrid(12, 20);
    assertThat(job.result("final.dump")).hasSameBinaryContentAs(reference);
    assertThat(job.result("nightgrid.restart")).doesNotExist();

    // The pod vanished before the operator saw it finish.
    LauncherProcess again = job.start(12).get(0);
    assertThat(again.awaitEnd(FINISHED).message()).contains("attempt 3");
    assertThat(again.log()).doesNotContain("LAMMPS");
    assertThat(job.result("final.dump")).hasSameBinaryContentAs(reference);
  }

  @Test
  void damagedCheckpointGivesWayToTheOneBeforeAndTheFinishedRunCanBeExtended() throws Exception {
    job.args = List.of("-var", "chunks", "2", "-var", "gate", base.resolve("gate").toString());
    job.checkpoint = new CheckpointOrder(Duration.ofMillis(100), Duration.ofMinutes(2), null);
    LauncherProcess first = job.start(1).get(0);
    first.awaitProgress(now -> now.latest() != null && now.latest().number() > 2);
    first.terminate();
    int newest = first.awaitEnd(STOPPED).latest().number();
    String dump = ".nightgrid/%s/files/attempt-1/%06d/host-0/nightgrid.restart";
    Files.writeString(job.folder.resolve(dump.formatted(job.uid, newest)), "torn");

    Files.createFile(base.resolve("gate"));

    job.start(1).get(0).awaitEnd(INTERRUPTED);
    assertThat(job.start(1).get(0).awaitEnd(FINISHED).restored().number()).isEqualTo(newest - 1);

    // A restart deck takes the input's place, and the longer run ends as one of that length does.
    job.write("three légs.in", "variable chunks index 3\n" + Files.readString(IMPACT));
    job.restartAs("longer", "three légs.in");
    job.args = List.of();
    LauncherProcess longer = job.start(1).get(0);
    longer.awaitEnd(FINISHED);
    assertThat(longer.log()).doesNotContain("Progress: 66");
    assertThat(job.result("final.dump")).hasSameBinaryContentAs(runWithoutNightgrid(1, 3));
  }

  @Test
  void wrongInputFailsWithTheErrorOfLammpsAndItsLog() throws Exception {
    job.write("in.impact", "units lj\npair_style no/such\n");

    List<LauncherProcess> gang = job.start(2, 2);

    assertThat(gang.get(0).awaitEnd(FAILED).message())
        .contains("ERROR: Unrecognized pair style 'no/such'");
    gang.get(1).awaitEnd(FAILED);
    assertThat(job.result("log.lammps")).content().contains("ERROR");
  }

  @Test
  void inputThatNeverPausesIsEndedWhenItsSlotIsOverAndLeavesItsOutputs() throws Exception {
    job.write("in.impact", "print 'Progress: 1%'\nshell sleep 3600\n");
    job.checkpoint = new CheckpointOrder(Duration.ofHours(1), Duration.ofSeconds(5), null);
    LauncherProcess leader = job.start(1).get(0);
    leader.awaitProgress(progress -> progress.percentDone() != null);

    leader.terminate();

    AttemptOutcome outcome = leader.awaitEnd(STOPPED);
    assertThat(outcome.latest()).isNull();
    assertThat(outcome.message()).contains("had run out", "starts from the beginning");
    assertThat(job.result("nightgrid.log")).content().contains("Progress: 1%");
  }

  @Test
  void ranksKilledOnAHostThatStaysAreNoErrorOfTheInput() throws Exception {
    job.args = List.of("-var", "gate", base.resolve("gate").toString());
    List<LauncherProcess> gang = job.start(1, 1);
    gang.get(0).awaitProgress(progress -> progress.percentDone() != null);

    gang.get(1).killRanks();

    assertThat(gang.get(0).awaitEnd(INTERRUPTED).exitCode()).isNull();
  }

  @Test
  void mpiThatCannotStartIsNoErrorOfTheInput() throws Exception {
    job.env = Map.of("OMPI_MCA_pml", "none-such");

    assertThat(job.start(1).get(0).awaitEnd(INTERRUPTED).message()).contains("MPI could not start");
  }

  private Path runWithoutNightgrid(int ranks, int chunks) throws Exception {
    Path folder = Files.createDirectory(base.resolve("reference"));
    Files.copy(IMPACT, folder.resolve("in.impact"));
    String command =
        "mpirun --allow-run-as-root --oversubscribe --mca mpi_yield_when_idle 1"
            + " -np %d lmp -in in.impact -var chunks %d".formatted(ranks, chunks);
    Process mpirun =
        new ProcessBuilder(command.split(" "))
            .directory(folder.toFile())
            .redirectErrorStream(true)
            .redirectOutput(folder.resolve("output").toFile())
            .start();
    try {
      assertThat(mpirun.waitFor(LauncherProcess.PATIENCE.toSeconds(), TimeUnit.SECONDS)).isTrue();
    } finally {
      mpirun.destroy();
    }
    return folder.resolve("final.dump");
  }
}
