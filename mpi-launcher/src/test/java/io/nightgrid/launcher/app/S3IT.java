package io.nightgrid.launcher.app;

import static io.nightgrid.protocol.report.AttemptOutcome.Kind.FINISHED;
import static io.nightgrid.protocol.report.AttemptOutcome.Kind.STOPPED;
import static org.assertj.core.api.Assertions.assertThat;

import io.nightgrid.protocol.report.CheckpointReport;
import io.nightgrid.storage.testing.SeaweedFsServer;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import org.junit.jupiter.api.AutoClose;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import software.amazon.awssdk.services.s3.model.S3Object;

/** Real launchers whose hosts share nothing but a SeaweedFS. */
class S3IT {
  @TempDir Path base;
  @AutoClose private TestJob job;
  private SeaweedFsServer server;

  @BeforeEach
  void useTheBucket() throws Exception {
    server = SeaweedFsServer.get();
    job = new TestJob(base);
    job.s3 = server.folder(job.uid);
    job.prefix =
        host -> List.of("env", "AWS_ACCESS_KEY_ID=test-id", "AWS_SECRET_ACCESS_KEY=test-secret");
  }

  @Test
  void jobResumesOnFewerHostsSendsItsInputOnceAndKeepsItsLastDumpForALongerRun() throws Exception {
    Path gate = base.resolve("gate");
    String example = Files.readString(InterruptedLammps.INPUTS.resolve("self-pausing.in"));
    server.write(job.uid + "/in.impact", example);
    job.args = List.of("-var", "chunks", "3", "-var", "gate", "" + gate);

    stopOnceRunning(job.start(1, 1));
    List<S3Object> inputs = stored("/in.impact");
    CheckpointReport last = stopOnceRunning(job.start(2));
    Files.createFile(gate);
    assertThat(job.start(2).get(0).awaitEnd(FINISHED).restored()).isEqualTo(last);

    assertThat(server.read(job.uid + "/results/impact/final.dump")).contains("TIMESTEP\n150\n");
    assertThat(stored("/in.impact")).hasSize(1).isEqualTo(inputs);
    assertThat(stored("/nightgrid.restart")).hasSize(1);

    // Another job extends the run from the dump of its end, and has a postRun.
    String folder = job.uid;
    job.restartAs("longer", null);
    job.args = List.of("-var", "chunks", "4");
    job.postRun = List.of("sh", "-c", "sed -n 2p final.dump >'last step é'");
    LauncherProcess longer = job.start(2).get(0);
    longer.awaitEnd(FINISHED);

    assertThat(longer.log()).contains("job impact, at the end of the run").doesNotContain("75.0%");
    assertThat(server.read(folder + "/results/longer/last step é")).isEqualTo("200\n");
    assertThat(server.read(folder + "/results/impact/final.dump")).contains("TIMESTEP\n150\n");
  }

  @Test
  void credentialsReachNeitherRanksNorLogs() throws Exception {
    job.solver = TestJob.solver("Command", "/usr/bin/env", TestJob.OPEN_MPI);
    job.input = "";

    LauncherProcess leader = job.start(1).get(0);

    leader.awaitEnd(FINISHED);
    assertThat(leader.log())
        .contains("NIGHTGRID_ATTEMPT=1")
        .doesNotContain("test-id", "test-secret");
  }

  private static CheckpointReport stopOnceRunning(List<LauncherProcess> gang) throws Exception {
    LauncherProcess leader = gang.get(0);
    leader.awaitProgress(progress -> leader.log().contains("\nLAMMPS"));
    leader.terminate();
    return leader.awaitEnd(STOPPED).latest();
  }

  private List<S3Object> stored(String name) throws Exception {
    return server.list(job.uid + "/.nightgrid/").stream()
        .filter(object -> object.key().endsWith(name))
        .toList();
  }
}
