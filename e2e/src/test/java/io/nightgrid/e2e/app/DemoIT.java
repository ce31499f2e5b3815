package io.nightgrid.e2e.app;

import static org.assertj.core.api.Assertions.assertThat;

import io.nightgrid.e2e.process.Checkout;
import io.nightgrid.e2e.process.Disk;
import io.nightgrid.e2e.process.Program;
import io.nightgrid.e2e.process.Sandbox;
import io.nightgrid.e2e.process.Wait;
import java.io.IOException;
import java.nio.file.Path;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

class DemoIT {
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
                "-Djava.io.tmpdir=" + Disk.openFolder(temporary),
                "-jar",
                Checkout.command("nightgrid-local").toString(),
                "demo")
            .directory(Checkout.file("").toFile())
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
  void oneNightEndsWithTheResultOfAnUninterruptedRun() throws InterruptedException {
    int exitCode = demo.waitFor();

    String story = Disk.read(transcript);
    System.out.print(story);
    assertThat(exitCode).as(story).isZero();
    assertThat(story)
        .containsSubsequence("OwnerReturned", "WindowClosed", "Finished")
        .endsWith("identical\n");
    assertNothingIsLeft();
  }

  @Test
  void interruptInMidRunCleansUp() throws InterruptedException {
    Wait.until(
        "ranks run", () -> Disk.read(transcript).contains("LAMMPS ranks run") || !demo.isAlive());
    assertThat(Sandbox.processesIn(temporary)).as(Disk.read(transcript)).hasSizeGreaterThan(12);

    Program.run("sh", "-c", "kill -INT " + demo.pid()).orFail();

    assertThat(demo.waitFor()).isEqualTo(130);
    assertThat(Disk.read(transcript)).doesNotContain("failed", "Exception");
    assertNothingIsLeft();
  }

  private void assertNothingIsLeft() {
    assertThat(temporary).isEmptyDirectory();
    Wait.until("no process is left", () -> Sandbox.processesIn(temporary).isEmpty());
  }
}
