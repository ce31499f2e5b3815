package io.nightgrid.launcher.app;

import static io.nightgrid.protocol.report.AttemptOutcome.Kind.FAILED;
import static io.nightgrid.protocol.report.AttemptOutcome.Kind.FINISHED;
import static io.nightgrid.protocol.report.AttemptOutcome.Kind.INTERRUPTED;
import static io.nightgrid.protocol.report.AttemptOutcome.Kind.STOPPED;
import static org.assertj.core.api.Assertions.assertThat;
import static org.awaitility.Awaitility.await;

import io.nightgrid.protocol.order.CommandOrder;
import io.nightgrid.protocol.order.CommandOrder.Stream;
import io.nightgrid.protocol.order.CommandOrder.Transfer;
import io.nightgrid.protocol.report.AttemptOutcome;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.Map;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

/** Real launchers running jobs that have {@code spec.command}. */
class BatchIT {
  @TempDir Path base;
  private TestJob job;

  @BeforeEach
  void useTheShell() throws IOException {
    job = new TestJob(base);
    job.solver = TestJob.solver("Command", "/bin/sh", null);
    job.input = "";
  }

  @AfterEach
  void killWhatIsLeft() {
    job.close();
  }

  @Test
  void stagedOutputsArriveOnceFromTheAttemptThatFinishedEvenIfTheirPlaceWasBlocked()
      throws Exception {
    job.command =
        command(
            """
            echo "attempt $NIGHTGRID_ATTEMPT"
            [ "$NIGHTGRID_ATTEMPT" = 2 ] || { echo waiting >&2; sleep 3600; }
            mkdir -p plots/deep; echo curve >plots/deep/a
            """,
            3000,
            List.of(
                new Transfer("plots", "blocked/plots", false), new Transfer("never", "x", false)));
    job.write("blocked", "a file in the way");
    LauncherProcess first = job.start(1).get(0);
    await().atMost(LauncherProcess.PATIENCE).until(() -> first.log().contains("\nwaiting"));
    first.terminate();
    first.awaitEnd(STOPPED);

    assertThat(job.start(1).get(0).awaitEnd(INTERRUPTED).message()).contains("blocked/plots");
    Files.delete(job.folder.resolve("blocked"));
    job.start(1).get(0).awaitEnd(FINISHED);

    assertThat(job.folder.resolve("impact.out"))
        .content()
        .matches("attempt 1\n\nnightgrid: .* Attempt 2 runs it again.*\nattempt 2\n");
    assertThat(job.folder.resolve("blocked/plots/deep/a")).hasContent("curve");
    assertThat(job.folder.resolve("results")).doesNotExist();
  }

  @Test
  void timeLimitEndsTheJobAndItsOutputSoFarArrives() throws Exception {
    job.command = command("echo begun; sleep 3600", 2, List.of());

    AttemptOutcome outcome = job.start(1, 1).get(0).awaitEnd(FAILED);

    assertThat(outcome.exitCode()).isEqualTo(124);
    assertThat(outcome.message()).contains("time limit of 2 s");
    assertThat(job.folder.resolve("impact.out")).hasContent("begun");
  }

  private static CommandOrder command(String script, int seconds, List<Transfer> outputs) {
    var stdout = new Stream("%J.out", true);
    return new CommandOrder(
        null, script, "/bin/sh", null, seconds, null, stdout, null, List.of(), outputs, null, null,
        null, null, null, Map.of());
  }
}
