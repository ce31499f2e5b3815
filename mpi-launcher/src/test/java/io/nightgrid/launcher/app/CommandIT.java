package io.nightgrid.launcher.app;

import static io.nightgrid.protocol.report.AttemptOutcome.Kind.FAILED;
import static io.nightgrid.protocol.report.AttemptOutcome.Kind.FINISHED;
import static io.nightgrid.protocol.report.AttemptOutcome.Kind.INTERRUPTED;
import static io.nightgrid.protocol.report.AttemptOutcome.Kind.STOPPED;
import static org.assertj.core.api.Assertions.assertThat;
import static org.awaitility.Awaitility.await;

import io.nightgrid.protocol.report.AttemptOutcome;
import java.io.IOException;
import java.nio.file.Path;
import java.util.List;
import java.util.Map;
import org.junit.jupiter.api.AutoClose;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

/** Real launchers running shell scripts, alone and under Open MPI. */
class CommandIT {
  @TempDir Path base;
  @AutoClose private TestJob job;

  @BeforeEach
  void useTheShell() throws IOException {
    job = new TestJob(base);
    job.solver = TestJob.solver("Command", "/bin/sh", null);
    job.input = "job.sh";
  }

  @Test
  void everyRankGetsTheUsersWordsAsTypedAndItsOutputsAreGathered() throws Exception {
    job.solver = TestJob.solver("Command", "/bin/sh", TestJob.OPEN_MPI);
    job.args = List.of("it's $HOME", ":", "é \"x\"");
    job.env = Map.of("NOTE", "a 'b'\n`c`");
    job.write(
        "job.sh",
        """
        printf '%s|' "$@" "$NOTE" "$NIGHTGRID_INPUT" "${NIGHTGRID_ORDER-hidden}" >words
        printf %s "$NIGHTGRID_JOB_DIR" >"folder-$OMPI_COMM_WORLD_RANK"
        """);

    job.start(1, 1).get(0).awaitEnd(FINISHED);

    String words = "it's $HOME|:|é \"x\"|a 'b'\n`c`|job.sh|hidden|";
    assertThat(job.result("words")).usingCharset("UTF-8").hasContent(words);
    assertThat(job.result("rank-1/words")).hasSameBinaryContentAs(job.result("words"));
    assertThat(job.result("folder-1")).usingCharset("UTF-8").hasContent(job.folder.toString());
    assertThat(job.result("job.sh")).doesNotExist();
  }

  @Test
  void failingRankIsNamedWithItsCodeAndLastWords() throws Exception {
    job.solver = TestJob.solver("Command", "/bin/sh", TestJob.OPEN_MPI);
    job.write("job.sh", "[ $OMPI_COMM_WORLD_RANK = 3 ] || exec sleep 3600; echo no mesh; exit 7");

    AttemptOutcome outcome = job.start(2, 2).get(0).awaitEnd(FAILED);

    assertThat(outcome.exitCode()).isEqualTo(7);
    assertThat(outcome.message()).contains("rank 3 on ws-1").endsWith("no mesh");
    assertThat(job.result("nightgrid.log")).content().contains("no mesh");
  }

  @Test
  void stoppedCommandLeavesNoProcessAndStartsAgain() throws Exception {
    job.write(
        "job.sh",
        """
        (setsid sleep 3600 &)
        echo "attempt $NIGHTGRID_ATTEMPT" | tee -a trace
        [ "$NIGHTGRID_ATTEMPT" = 2 ] || sleep 3600
        """);
    LauncherProcess first = job.start(1).get(0);
    await().atMost(LauncherProcess.PATIENCE).until(() -> first.log().contains("\nattempt 1"));

    first.terminate();

    first.awaitEnd(STOPPED);
    job.start(1).get(0).awaitEnd(FINISHED);
    assertThat(job.result("trace")).hasContent("attempt 2");
  }

  @Test
  void followerEndsItsRanksWhenTheLeaderIsLost() throws Exception {
    job.solver = TestJob.solver("Command", "/bin/sh", TestJob.OPEN_MPI);
    job.input = "";
    job.args = List.of("-c", "echo up $OMPI_COMM_WORLD_RANK; sleep 3600");
    List<LauncherProcess> gang = job.start(1, 1);
    await().atMost(LauncherProcess.PATIENCE).until(() -> gang.get(0).log().contains("up 1"));

    gang.get(0).kill();

    assertThat(gang.get(1).awaitEnd(INTERRUPTED).message()).contains("leader ws-0 was lost");
  }
}
