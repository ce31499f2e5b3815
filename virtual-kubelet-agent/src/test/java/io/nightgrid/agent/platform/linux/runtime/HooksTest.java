package io.nightgrid.agent.platform.linux.runtime;

import static io.nightgrid.agent.fixtures.RuntimeFixture.end;
import static org.assertj.core.api.Assertions.assertThat;

import io.nightgrid.agent.fixtures.RuntimeFixture;
import io.nightgrid.agent.fixtures.Waits;
import io.nightgrid.agent.platform.PodHandle;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Duration;
import java.util.List;
import java.util.Optional;
import java.util.stream.Stream;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

class HooksTest {
  @TempDir Path folder;
  private RuntimeFixture fixture;

  @BeforeEach
  void setUp() throws IOException {
    fixture = new RuntimeFixture(folder);
    fixture.script("echo launcher >> trail");
  }

  @Test
  void hooksRunAroundTheLauncherAsTheJobsUser() throws IOException {
    LinuxPodRuntime runtime = fixture.runtime(true);
    end(
        start(
            runtime,
            "echo $(id -u) $SITE $AWS_ACCESS_KEY_ID > trail",
            "xargs < trail > \"$0/trail\""));
    assertThat(fixture.note("trail")).isEqualTo(fixture.jobUser + " a b launcher");
    assertThat(runtime.quarantineReason()).isEmpty();
  }

  @Test
  void hooksOfSeveralJobsNeverOverlap() throws IOException {
    LinuxPodRuntime runtime = fixture.runtime(false);
    String alone = "mkdir \"$0/turn\" && sleep 0.2 && rmdir \"$0/turn\"";
    List<PodHandle> runs = Stream.generate(() -> start(runtime, alone, alone)).limit(3).toList();
    assertThat(runs).allMatch(run -> end(run).exitCode() == 0);
    assertThat(runtime.quarantineReason()).isEmpty();
  }

  @Test
  void preExecThatHangsIsKilledAndTheHostIsQuarantinedForAWhile() throws IOException {
    fixture.hookTimeLimit = Duration.ofMillis(300);
    fixture.setAsideFor = Duration.ofSeconds(2);
    LinuxPodRuntime runtime = fixture.runtime(false);
    assertThat(end(start(runtime, "sleep 300", "true")).setupFailure())
        .contains("preExec of Solver sh", "0.3 s");
    assertThat(runtime.quarantineReason()).contains("A pod's set-up failed.");
    assertThat(fixture.scratch).isEmptyDirectory();
    Waits.until(runtime::quarantineReason, Optional::isEmpty);
  }

  @Test
  void postExecFollowsAKillAndItsFailureIsTheHosts() throws IOException {
    fixture.script(RuntimeFixture.DAEMONISE + RuntimeFixture.IDLE);
    LinuxPodRuntime runtime = fixture.runtime(false);
    PodHandle run = start(runtime, "true", "echo no luck; exit 4");
    assertThat(fixture.alive("rank")).isTrue();
    run.kill();
    assertThat(end(run).setupFailure()).isNull();
    assertThat(runtime.quarantineReason()).contains("A Solver's postExec failed.");
    assertThat(runtime.logFile("uid-1")).content().contains("ended with code 4 (no luck)");
  }

  @Test
  void linkInPlaceOfThePodsFolderIsNeitherEnteredNorChanged() throws IOException {
    LinuxPodRuntime runtime = fixture.runtime(false);
    Files.setAttribute(fixture.scratch, "unix:mode", 0b1_111_111_111);
    fixture.script("cd / && rmdir \"$HOME\" && ln -s \"$OUT\" \"$HOME\"");

    assertThat(end(start(runtime, "true", "touch entered")).exitCode()).isZero();

    assertThat(Files.getPosixFilePermissions(fixture.out)).hasSize(9);
    assertThat(fixture.out).isEmptyDirectory();
    assertThat(fixture.scratch).isEmptyDirectory();
  }

  private PodHandle start(LinuxPodRuntime runtime, String before, String after) {
    return runtime.start(
        fixture.launch(
            orders -> {
              orders.preExec = List.of("sh", "-c", before, fixture.out.toString());
              orders.postExec = List.of("sh", "-c", after, fixture.out.toString());
            }),
        () -> {});
  }
}
