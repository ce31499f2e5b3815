package io.nightgrid.launcher.app;

import static io.nightgrid.protocol.report.AttemptOutcome.Kind.FINISHED;
import static io.nightgrid.protocol.report.AttemptOutcome.Kind.STOPPED;
import static org.assertj.core.api.Assertions.assertThat;
import static org.awaitility.Awaitility.await;

import io.nightgrid.protocol.order.JobOrder.Checkpointing;
import io.nightgrid.storage.files.UnixFileMode;
import java.nio.file.Path;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.EnumSource;

/** Outputs over the attempts of real launchers. */
class OutputsIT {
  @TempDir Path base;

  /** The script resumes in one mode, and starts from the beginning in the other. */
  @ParameterizedTest
  @EnumSource(names = {"SELF", "NONE"})
  void shorterFileNeverReplacesALongerOneAndAStateFileLeavesNoCopy(Checkpointing.Mode mode)
      throws Exception {
    try (var job = new TestJob(base)) {
      job.solver = TestJob.solver("Command", "/bin/sh", null);
      job.input = "job.sh";
      job.checkpointing = new Checkpointing(mode, "TERM");
      job.write(
          "job.sh",
          """
          trap exit TERM
          echo $NIGHTGRID_ATTEMPT >state
          [ $NIGHTGRID_ATTEMPT = 1 ] || { echo 4 >rows; echo finished solving; exit; }
          echo 1 2 3 >rows; chmod 600 rows
          echo solving; while :; do sleep 0.1; done
          """);
      LauncherProcess first = job.start(1).get(0);
      await().atMost(LauncherProcess.PATIENCE).until(() -> first.log().contains("\nsolving"));
      first.terminate();
      first.awaitEnd(STOPPED);

      LauncherProcess second = job.start(1).get(0);
      second.awaitEnd(FINISHED);

      assertThat(job.result("rows")).hasContent("4");
      assertThat(job.result("rows.attempt-1")).hasContent("1 2 3");
      assertThat(UnixFileMode.of(job.result("rows.attempt-1"))).isEqualTo(0600);
      assertThat(job.result("state.attempt-1")).doesNotExist();
      assertThat(second.log()).contains("kept as rows.attempt-1");
    }
  }
}
