package io.nightgrid.e2e.app;

import static org.assertj.core.api.Assertions.assertThat;

import io.nightgrid.e2e.demo.DemoScenario;
import io.nightgrid.e2e.process.CheckoutPaths;
import io.nightgrid.e2e.process.ForegroundProcess;
import io.nightgrid.e2e.process.Poller;
import io.nightgrid.e2e.process.ProcessSandbox;
import io.nightgrid.e2e.process.UncheckedFiles;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

class DemoIT {
  private static final Path PAGE = CheckoutPaths.file(DemoScenario.PAGE);

  @TempDir private Path temporary;
  private Path transcript;
  private Process demo;

  @BeforeEach
  void startDemo(@TempDir Path elsewhere) throws IOException {
    transcript = elsewhere.resolve("transcript");
    demo =
        new ProcessBuilder(
                // A build that runs in the background hands down an ignored SIGINT.
                "env",
                "--default-signal=INT",
                ProcessHandle.current().info().command().orElseThrow(),
                "-XX:TieredStopAtLevel=1",
                "-Djava.io.tmpdir=" + UncheckedFiles.publicFolder(temporary),
                "-jar",
                CheckoutPaths.command("nightgrid-local").toString(),
                "demo")
            .directory(CheckoutPaths.file("").toFile())
            .redirectErrorStream(true)
            .redirectOutput(transcript.toFile())
            .start();
  }

  @AfterEach
  void endDemo() throws InterruptedException {
    demo.destroy();
    demo.waitFor();
  }

  @Test
  void oneNightEndsWithTheResultOfAnUninterruptedRunAndItsPage() throws Exception {
    Files.deleteIfExists(PAGE);

    int exitCode = demo.waitFor();

    String story = UncheckedFiles.read(transcript);
    System.out.print(story);
    assertThat(exitCode).as(story).isZero();
    assertThat(story)
        .containsSubsequence("OwnerReturned", "WindowClosed", "Finished", "identical\n")
        .contains("Owner returns: 1.", DemoScenario.PAGE);
    assertThat(UncheckedFiles.read(PAGE))
        .contains("<b>1</b> owner return", "<td>design-studio</td>", "<td>Owner at the desk</td>")
        .containsPattern("data-night=.*impact.*ws-3")
        .contains("hpc-1", "day-shift", "older-job")
        .doesNotContain("no longer kept");
    assertNothingIsLeft();
  }

  @Test
  void interruptInMidRunCleansUp() throws InterruptedException {
    Poller.until(
        "ranks run",
        () -> UncheckedFiles.read(transcript).contains("LAMMPS ranks run") || !demo.isAlive());
    assertThat(ProcessSandbox.processesIn(temporary))
        .as(UncheckedFiles.read(transcript))
        .hasSizeGreaterThan(12);

    ForegroundProcess.run("sh", "-c", "kill -INT " + demo.pid()).orFail();

    assertThat(demo.waitFor()).isEqualTo(130);
    assertThat(UncheckedFiles.read(transcript)).doesNotContain("failed", "Exception");
    assertNothingIsLeft();
  }

  private void assertNothingIsLeft() {
    assertThat(temporary).isEmptyDirectory();
    Poller.until("no process is left", () -> ProcessSandbox.processesIn(temporary).isEmpty());
  }
}
