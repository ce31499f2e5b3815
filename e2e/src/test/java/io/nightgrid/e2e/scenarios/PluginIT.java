package io.nightgrid.e2e.scenarios;

import static org.assertj.core.api.Assertions.assertThat;

import io.nightgrid.e2e.fixtures.ExampleSite;
import io.nightgrid.e2e.fixtures.LocalJobUser;
import io.nightgrid.e2e.process.CheckoutPaths;
import io.nightgrid.e2e.process.ForegroundProcess;
import java.io.IOException;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.extension.ExtendWith;

/** {@code kubectl nightgrid} when things don't go as in the guide. */
@ExtendWith(SharedSiteExtension.class)
@Tag("core")
class PluginIT {
  private static final String SUBMIT =
      "kubectl nightgrid submit -n crash --solver shell --ranks 1 ";

  private EngineerShell engineer;

  @BeforeEach
  void enterAFolderWithAnAwkwardName(ExampleSite site) {
    engineer = new EngineerShell(site.cluster());
    engineer
        .type(
            """
            export PATH=%s:$PATH
            mkdir -p 'Tür $(links)'/V_{1,2} && cd 'Tür $(links)'
            printf '%%s\\n' "printf 'boom \\033[2J\\n'" 'exit 7' | tee V_{1,2}/run.sh >run.sh
            """
                .formatted(CheckoutPaths.file("bin")))
        .orFail();
    LocalJobUser.current().own(engineer.home());
  }

  @AfterEach
  void leave() {
    engineer.close();
  }

  @Test
  void failedJobGivesItsExitCodeAndItsWordsStayText() {
    ForegroundProcess.Result waited = engineer.type(SUBMIT + "run.sh --wait");
    String onAScreen =
        engineer
            .type("TERM=xterm script -qec 'kubectl nightgrid list -n crash -o wide' /dev/null")
            .orFail();

    assertThat(waited.exitCode()).as(waited.output()).isEqualTo(4);
    assertThat(waited.output()).contains("tur-links: Failed", "boom").doesNotContain("\u001b");
    assertThat(onAScreen).contains("\u001b[31mFailed", "boom").doesNotContain("\u001b[2J");
  }

  @Test
  void waitEndsWithItsJobAndTakesItAlongWhenKilled() throws IOException {
    try (var deleted = engineer.start(SUBMIT + "run.sh --name gone --suspend --wait");
        var killed =
            engineer.start(SUBMIT + "run.sh --name Tied --suspend --wait --cancel-on-interrupt")) {
      deleted.awaitOutput("gone: Suspended");
      engineer.type("kubectl delete dynajob gone -n crash").orFail();
      assertThat(deleted.awaitExit()).isEqualTo(5);

      killed.awaitOutput("tied: Suspended");
    }

    engineer
        .type("kubectl wait dynajob/tied -n crash --for=condition=Cancelled --timeout=3m")
        .orFail();
  }

  @Test
  void brokenOffSweepIsCompletedAndSteeredAsOne() {
    String sweep = SUBMIT + "--each 'V*/run.sh' --name Door --suspend";
    engineer.type(sweep + " && kubectl delete dynajob door-v-2 -n crash").orFail();

    assertThat(engineer.type(sweep).orFail()).contains("door-v-1 unchanged", "door-v-2 created");
    assertThat(engineer.type("kubectl nightgrid cancel --sweep Door -n crash --dry-run").orFail())
        .contains("door-v-1 cancelled (dry run)", "door-v-2 cancelled (dry run)");
    assertThat(engineer.type("kubectl nightgrid list -A --context admin -o yaml").orFail())
        .contains("cancel: false")
        .doesNotContain("cancel: true", "managedFields");
    assertRefused("kubectl nightgrid top door-v-1 -n crash", "administrator");
    assertRefused(
        "kubectl nightgrid cancel Door_V_1 nope -n crash", "door-v-1 cancelled", "no job nope");
    assertRefused(SUBMIT + "run.sh --name door-v-2", "already a job door-v-2");
    assertRefused(SUBMIT + "run.sh --solver abaqus", "no Solver abaqus", "lammps, shell");
    assertRefused("kubectl nightgrid list -A", "Forbidden");
  }

  private void assertRefused(String command, String... words) {
    ForegroundProcess.Result result = engineer.type(command);
    assertThat(result.output()).contains(words);
    assertThat(result.exitCode()).as(result.output()).isEqualTo(1);
  }
}
