package io.nightgrid.e2e.scenarios;

import static org.assertj.core.api.Assertions.assertThat;

import io.nightgrid.api.v1alpha1.DynaJob;
import io.nightgrid.api.v1alpha1.Solver;
import io.nightgrid.e2e.cluster.YamlDocument;
import io.nightgrid.e2e.fixtures.ExampleSite;
import io.nightgrid.e2e.fixtures.KubectlPluginRunner;
import io.nightgrid.e2e.fixtures.LocalJobUser;
import io.nightgrid.e2e.process.CheckoutPaths;
import io.nightgrid.e2e.process.ForegroundProcess;
import io.nightgrid.e2e.process.Poller;
import io.nightgrid.e2e.process.UncheckedFiles;
import io.nightgrid.protocol.order.LsDynaOrder;
import java.nio.file.Path;
import java.util.List;
import java.util.Map;
import java.util.UUID;
import java.util.concurrent.CompletableFuture;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.extension.ExtendWith;

/** The LsDyna dialect and {@code verify-solver} through the operator, with a stand-in solver. */
@ExtendWith(SharedSiteExtension.class)
class LsDynaIT {
  private ExampleSite site;
  private Path folder;

  @BeforeEach
  void writeDeckAndCompileSolver(ExampleSite shared) {
    site = shared;
    folder =
        UncheckedFiles.publicFolder(
            site.cluster().sandbox().folder().resolve("dyna " + UUID.randomUUID()));
    UncheckedFiles.write(
        UncheckedFiles.publicFolder(folder.resolve("common")).resolve("steel.k"), "*MAT\n7\n");
    UncheckedFiles.write(
        UncheckedFiles.publicFolder(folder.resolve("run")).resolve("main.k"),
        "*KEYWORD\n*CONTROL_TERMINATION\n1.0\n*DATABASE_GLSTAT\n0.03\n*INCLUDE\n../common/steel.k\n*END\n");
    Path source = CheckoutPaths.file("mpi-launcher/src/test/c/standin.c");
    ForegroundProcess.run("mpicc", "-o", folder.resolve("mppdyna").toString(), source.toString())
        .orFail();
    LocalJobUser.current().own(folder);
  }

  @AfterEach
  void removeSolver() {
    site.cluster().kubectl().run("delete", "solver", "stand-in", "--ignore-not-found");
  }

  @Test
  void rightSettingsPassAStopAKillAndTheComparison() {
    applySolver("D3KIL");

    CompletableFuture<ForegroundProcess.Result> verifying =
        CompletableFuture.supplyAsync(this::verify);
    Poller.until("a job is in its third attempt", () -> verifying.isDone() || hasThirdAttempt());
    UncheckedFiles.setPermissions(UncheckedFiles.write(folder.resolve("gate"), ""), "rw-r--r--");

    assertThat(verifying.join().orFail())
        .containsSubsequence(
            "ok      checkpoint",
            "ok      stop",
            "ok      resume",
            "It was killed, resumed from cycle",
            "LS-DYNA reached its termination time.",
            "Every time, in order: glstat.",
            "The same bytes: d3plot.",
            "Solver stand-in is verified.");
  }

  @Test
  void switchFileInTheWrongCaseIsNamed() {
    applySolver("d3kil");

    ForegroundProcess.Result result = verify();

    assertThat(result.exitCode()).as(result.output()).isEqualTo(1);
    assertThat(result.output()).contains("Settings to check: spec.lsDyna.switchFile");
    assertThat(jobs()).allMatch(DynaJob::isMarkedForDeletion);
  }

  @Test
  void deckThatEndsOnItsOwnCriterionSucceedsWithItsTruePercent() {
    applySolver("D3KIL");
    Path deck =
        UncheckedFiles.write(
            folder.resolve("run/early.k"), "*KEYWORD\n*CONTROL_TERMINATION\n0.1,30\n");
    LocalJobUser user = LocalJobUser.current();
    user.own(folder);
    var plugin = new KubectlPluginRunner(site.cluster().kubectl());

    plugin.run(
        "submit",
        deck.toString(),
        "--namespace=" + ExampleSite.NAMESPACE,
        "--name=early",
        "--solver=stand-in",
        "--ranks=1",
        "--user=" + user.user(),
        "--group=" + user.group(),
        "--wait");

    assertThat(plugin.run("why", "early", "-n", ExampleSite.NAMESPACE))
        .contains("is Succeeded, at 30% of its end time", "ENDCYC");
    assertThat(plugin.run("list", "-n", ExampleSite.NAMESPACE))
        .containsPattern("EndedEarly .* 30 ");
  }

  @Test
  void schemaFillsInTheDefaultsThatTheLauncherAssumes() {
    site.cluster().kubectl().apply(solver());

    Solver stored = site.cluster().client().resources(Solver.class).withName("stand-in").require();

    assertThat(stored.getSpec().lsDyna())
        .usingRecursiveComparison()
        .isEqualTo(LsDynaOrder.DEFAULTS);
  }

  private YamlDocument solver() {
    return YamlDocument.parse(
            """
            apiVersion: nightgrid.io/v1alpha1
            kind: Solver
            metadata: {name: stand-in}
            spec: {dialect: LsDyna, mpi: {flavor: OpenMpi}}
            """)
        .with("/spec/executable", folder.resolve("mppdyna").toString());
  }

  private void applySolver(String switchFile) {
    Map<String, String> settings =
        Map.of(
            "switchFile", switchFile,
            "switchTimeout", "2s",
            "firstCheckpointAfter", "0s",
            "settleTime", "0s",
            "licenseRelease", "");
    List<Map<String, String>> env =
        List.of(
            Map.of("name", "STANDIN_SWITCH", "value", "D3KIL"),
            Map.of("name", "STANDIN_CYCLE_MS", "value", "20"),
            Map.of("name", "STANDIN_GATE", "value", folder.resolve("gate").toString()));
    site.cluster().kubectl().apply(solver().with("/spec/lsDyna", settings).with("/spec/env", env));
    site.openWindow();
  }

  private ForegroundProcess.Result verify() {
    LocalJobUser user = LocalJobUser.current();
    var plugin =
        new ProcessBuilder(
            CheckoutPaths.command("kubectl-nightgrid").toString(),
            "verify-solver",
            "stand-in",
            "--input=" + folder.resolve("run/main.k"),
            "--namespace=" + ExampleSite.NAMESPACE,
            "--ranks=2",
            "--user=" + user.user(),
            "--group=" + user.group(),
            "--every=2s",
            "--timeout=3");
    Path kubeconfig = site.cluster().kubectl().kubeconfig();
    plugin.environment().put("KUBECONFIG", kubeconfig.toString());
    plugin.environment().put("KUBECACHEDIR", kubeconfig.resolveSibling("cache").toString());
    plugin.environment().put("PATH", CheckoutPaths.tool("") + ":" + System.getenv("PATH"));
    return ForegroundProcess.run(plugin, "");
  }

  private boolean hasThirdAttempt() {
    return jobs().stream()
        .map(DynaJob::getStatus)
        .anyMatch(now -> now != null && now.attempt() != null && now.attempt().number() >= 3);
  }

  private List<DynaJob> jobs() {
    var jobs = site.cluster().client().resources(DynaJob.class).inNamespace(ExampleSite.NAMESPACE);
    return jobs.list().getItems();
  }
}
