package io.nightgrid.launcher.app;

import static io.nightgrid.protocol.report.AttemptOutcome.Kind.FAILED;
import static io.nightgrid.protocol.report.AttemptOutcome.Kind.FINISHED;
import static io.nightgrid.protocol.report.AttemptOutcome.Kind.STOPPED;
import static org.assertj.core.api.Assertions.assertThat;
import static org.awaitility.Awaitility.await;

import io.nightgrid.protocol.order.CheckpointOrder;
import io.nightgrid.protocol.order.CommandOrder;
import io.nightgrid.protocol.order.JobOrder.Checkpointing;
import io.nightgrid.protocol.report.AttemptOutcome;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Duration;
import java.util.List;
import java.util.Map;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

/** Scripts that save their own state, and scripts that signal their own process group. */
class SelfSavingIT {
  @TempDir Path base;
  private TestJob job;

  @BeforeEach
  void useTheShell() throws IOException {
    job = new TestJob(base);
    job.solver = TestJob.solver("Command", "/bin/sh", null);
    job.input = "job.sh";
    job.checkpointing = new Checkpointing(Checkpointing.Mode.SELF, "TERM");
  }

  @AfterEach
  void killWhatIsLeft() {
    job.close();
  }

  @Test
  void scriptKeepsItsFilesThroughAStopAndAKillAndNoRowIsLostOrDoubled() throws Exception {
    job.checkpointing = new Checkpointing(Checkpointing.Mode.SELF, "USR1");
    job.checkpoint = new CheckpointOrder(Duration.ofSeconds(1), Duration.ofMinutes(2), null);
    job.write(
        "job.sh",
        """
        n=$(cat state 2>/dev/null || echo 0)
        trap 'leave=1' USR1
        until [ "$NIGHTGRID_ATTEMPT" = 3 ]; do
          [ -z "$leave" ] || { echo $n >state; exit 0; }
          n=$((n + 1)); echo $n >>rows; sleep 0.05
        done
        echo $n >last
        """);

    LauncherProcess first = job.start(1).get(0);
    first.awaitProgress(progress -> progress.latest() != null);
    first.terminate();
    first.awaitEnd(STOPPED);
    int atStop = Files.readAllLines(job.result("rows")).size();
    LauncherProcess second = job.start(1).get(0);
    second.awaitProgress(now -> now.latest() != null && now.latest().attempt() == 2);
    second.kill();
    job.start(1).get(0).awaitEnd(FINISHED);

    int last = Integer.parseInt(Files.readString(job.result("last")).strip());
    assertThat(last).isGreaterThan(atStop);
    assertThat(Files.readAllLines(job.result("rows")))
        .map(Integer::valueOf)
        .hasSize(last)
        .isSorted()
        .doesNotHaveDuplicates();
  }

  @Test
  void programBelowAScriptWithNoTrapHasTimeToSaveAndTheScriptGoesNoFurther() throws Exception {
    job.write(
        "solver.sh",
        """
        [ ! -e state ] || exit 0
        trap 'sleep 1; echo saved >state; exit 1' TERM
        echo solving; while :; do sleep 0.1; done
        """);
    job.write("job.sh", "sh solver.sh\necho evaluated >>report\n");

    stopOnceItPrints("\nsolving");
    job.start(1).get(0).awaitEnd(FINISHED);

    assertThat(job.result("state")).hasContent("saved");
    assertThat(job.result("report")).hasContent("evaluated");
  }

  @ParameterizedTest
  @ValueSource(booleans = {true, false})
  void batchScriptGetsTheSignalEachNightAndItsOutputIsThatOfAllNights(boolean inSharedFolder)
      throws Exception {
    job.input = "";
    String script =
        """
        trap 'echo "night $NIGHTGRID_ATTEMPT"; echo x >>state; exit 143' TERM
        if [ "$(cat state 2>/dev/null | wc -l)" = 2 ]; then echo done; exit; fi
        echo waiting >&2; while :; do sleep 0.1; done 2>/dev/null
        """;
    var stdout = new CommandOrder.Stream("%J.out", true);
    job.command =
        new CommandOrder(
            null,
            script,
            null,
            inSharedFolder ? "." : null,
            3600,
            null,
            stdout,
            null,
            List.of(),
            List.of(),
            null,
            null,
            null,
            null,
            null,
            Map.of());

    assertThat(stopOnceItPrints("\nwaiting").latest().attempt()).isEqualTo(1);
    assertThat(stopOnceItPrints("\nwaiting").latest().attempt()).isEqualTo(2);
    assertThat(job.folder.resolve("impact.out")).hasContent("night 1\nnight 2");
    job.start(1).get(0).awaitEnd(FINISHED);

    assertThat(job.folder.resolve("impact.out")).hasContent("night 1\nnight 2\ndone");
    assertThat(job.result("work")).doesNotExist();
  }

  @Test
  void batchScriptInScratchSaysWhereItsOutputRepeatsAfterAKill() throws Exception {
    job.input = "";
    String script =
        """
        trap 'touch state; exit 143' TERM
        if [ -e state ]; then echo second; else echo first; fi
        [ "$NIGHTGRID_ATTEMPT" != 3 ] || exit 0
        echo waiting >&2; while :; do sleep 0.1; done 2>/dev/null
        """;
    var stdout = new CommandOrder.Stream("out", false);
    job.command =
        new CommandOrder(
            null, script, null, null, 3600, null, stdout, null, List.of(), List.of(), null, null,
            null, null, null, Map.of());
    Path out = job.folder.resolve("out");
    int saved = stopOnceItPrints("\nwaiting").latest().number();
    LauncherProcess second = job.start(1).get(0);
    await().atMost(LauncherProcess.PATIENCE).until(() -> Files.readString(out).contains("second"));
    second.kill();

    job.start(1).get(0).awaitEnd(FINISHED);

    assertThat(out)
        .content()
        .matches("first\nsecond\n\nnightgrid: Attempt 3 .* checkpoint " + saved + ",.*\nsecond\n");
  }

  @Test
  void scriptWithNoHandlerIsLeftRunningAndItsStatusSaysSo() throws Exception {
    job.checkpoint = new CheckpointOrder(Duration.ofSeconds(1), Duration.ofMinutes(2), null);
    job.write("job.sh", "sleep 3600\n");

    LauncherProcess launcher = job.start(1).get(0);

    assertThat(launcher.awaitProgress(progress -> progress.problem() != null).problem())
        .contains("its work is not being saved", "no handler for SIGTERM");
  }

  @ParameterizedTest
  @ValueSource(booleans = {true, false})
  void scriptThatSignalsItsProcessGroupEndsAsAPlainRunWould(boolean underMpi) throws Exception {
    job.checkpointing = Checkpointing.AUTO;
    job.solver = TestJob.solver("Command", "/bin/sh", underMpi ? TestJob.OPEN_MPI : null);
    job.write("job.sh", "trap 'kill 0' EXIT\nsleep 3600 &\necho 42 >answer\n");

    AttemptOutcome outcome = job.start(1).get(0).awaitEnd(FAILED);

    assertThat(outcome.exitCode()).isEqualTo(143);
    assertThat(outcome.message()).contains("kill 0");
    assertThat(job.result("answer")).hasContent("42");
  }

  @Test
  void scriptAndPostRunThatSpareThemselvesFromKillZeroSucceed() throws Exception {
    job.checkpointing = Checkpointing.AUTO;
    job.write("job.sh", "trap 'trap \"\" TERM; kill 0' EXIT\nsleep 3600 &\necho 42 >>answer\n");
    job.postRun = List.of("sh", "job.sh");

    job.start(1).get(0).awaitEnd(FINISHED);

    assertThat(job.result("answer")).hasContent("42\n42");
  }

  private AttemptOutcome stopOnceItPrints(String words) throws Exception {
    LauncherProcess launcher = job.start(1).get(0);
    await().atMost(LauncherProcess.PATIENCE).until(() -> launcher.log().contains(words));
    launcher.terminate();
    return launcher.awaitEnd(STOPPED);
  }
}
