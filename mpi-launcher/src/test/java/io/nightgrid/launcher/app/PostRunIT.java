package io.nightgrid.launcher.app;

import static io.nightgrid.protocol.report.AttemptOutcome.Kind.FAILED;
import static io.nightgrid.protocol.report.AttemptOutcome.Kind.FINISHED;
import static io.nightgrid.protocol.report.AttemptOutcome.Kind.STOPPED;
import static org.assertj.core.api.Assertions.assertThat;
import static org.awaitility.Awaitility.await;

import io.nightgrid.protocol.order.CheckpointOrder;
import io.nightgrid.protocol.report.AttemptOutcome;
import io.nightgrid.storage.backend.folder.FolderJobStore;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import org.junit.jupiter.api.AutoClose;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

/** The engineer's own command, and the outputs of a job that is stopped, under real launchers. */
class PostRunIT {
  private static final String SOLVER =
      """
      echo solved >>"$TRACE"
      echo raw >plot; echo raw >notes; echo "solver says é"
      """;
  private static final String POST =
      """
      echo "post $NIGHTGRID_ATTEMPT" >>"$TRACE"
      echo "$1" >plot; rm notes; echo "$NIGHTGRID_ATTEMPT" >report; echo "working"
      case $NIGHTGRID_ATTEMPT in 1 | 2) (setsid sleep 3600 &); sleep 3600 ;; 3) exit 7 ;; esac
      """;

  @TempDir Path base;
  @AutoClose private TestJob job;

  @BeforeEach
  void makeJob() throws IOException {
    job = new TestJob(base);
    job.solver = TestJob.solver("Command", "/bin/sh", null);
    job.input = "job.sh";
  }

  @Test
  void postRunThatIsKilledStoppedOrFailsIsRepeatedAloneAndCountsOnce() throws Exception {
    Path trace = TestJob.open(Files.createFile(base.resolve("trace")));
    job.env = Map.of("TRACE", trace.toString());
    job.write("job.sh", SOLVER);
    job.write("post.sh", POST);
    job.postRun = List.of("sh", "post.sh", "it's $HOME");
    job.checkpoint = new CheckpointOrder(Duration.ofHours(1), Duration.ofSeconds(3), null);

    startUntil("\nworking").kill();
    assertThat(job.result("plot")).hasContent("raw");
    assertThat(job.result("report")).doesNotExist();

    LauncherProcess closing = startUntil("\nworking");
    closing.terminate();
    assertThat(closing.awaitEnd(STOPPED).message()).contains("runs postRun alone");

    AttemptOutcome failed = job.start(1).get(0).awaitEnd(FAILED);
    assertThat(failed.exitCode()).isEqualTo(7);
    assertThat(failed.message()).contains("results are published", "working");
    assertThat(job.result("plot")).hasContent("raw");
    assertThat(job.result("nightgrid-postrun.log")).hasContent("working");

    job.start(1).get(0).awaitEnd(FINISHED);
    // The pod vanished before the operator saw it finish.
    job.start(1).get(0).awaitEnd(FINISHED);

    assertThat(trace).hasContent("solved\npost 1\npost 2\npost 3\npost 4");
    assertThat(job.result("plot")).hasContent("it's $HOME");
    assertThat(job.result("notes")).hasContent("raw");
    assertThat(job.result("report")).hasContent("4");
    assertThat(job.result("post.sh")).doesNotExist();
    var lines = new ArrayList<String>();
    var store = new FolderJobStore(job.folder.resolve(".nightgrid/" + job.uid));
    for (String key : store.list("logs/")) {
      store.read(key).orElseThrow().lines().forEach(lines::add);
    }
    assertThat(job.result("report.attempt-3")).doesNotExist();
    lines.removeIf(line -> line.isEmpty() || line.endsWith(".attempt-3."));
    assertThat(lines).endsWith("nightgrid: Running postRun on ws-0.", "working");
  }

  @Test
  void stoppedCommandLeavesItsOutputsSoFarAndRunsNoPostRun() throws Exception {
    job.write("job.sh", "echo half >plot; echo working; sleep 3600");
    job.postRun = List.of("touch", "report");
    LauncherProcess leader = startUntil("\nworking");

    leader.terminate();

    leader.awaitEnd(STOPPED);
    assertThat(job.result("plot")).hasContent("half");
    assertThat(job.result("report")).doesNotExist();
  }

  private LauncherProcess startUntil(String text) throws IOException {
    LauncherProcess leader = job.start(1).get(0);
    await().atMost(LauncherProcess.PATIENCE).until(leader::log, log -> log.contains(text));
    return leader;
  }
}
