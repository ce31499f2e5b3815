package io.nightgrid.e2e.scenarios;

import static org.assertj.core.api.Assertions.assertThat;

import io.nightgrid.e2e.cluster.HelmRunner;
import io.nightgrid.e2e.cluster.LocalKubectl;
import io.nightgrid.e2e.cluster.YamlDocument;
import io.nightgrid.e2e.fixtures.ExampleJob;
import io.nightgrid.e2e.fixtures.ExampleSite;
import io.nightgrid.e2e.process.CheckoutPaths;
import io.nightgrid.e2e.process.ForegroundProcess;
import io.nightgrid.e2e.process.Poller;
import io.nightgrid.e2e.process.UncheckedFiles;
import java.nio.file.Path;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.extension.ExtendWith;
import org.junit.jupiter.api.io.TempDir;

/** {@code examples/gitops} against a running operator, judged as Argo CD and Flux would. */
@ExtendWith(SharedSiteExtension.class)
class GitOpsIT {
  private static final String EXAMPLE = CheckoutPaths.file("examples/gitops").toString();
  private static final String POOL = "desktoppool/turin-desktops";
  private static final String WINDOW = "timewindow/turin-nights";

  @TempDir Path folder;

  @Test
  void poolsThatArriveBeforeTheirWindowsBecomeHealthyAndShowNoDiff(ExampleSite site) {
    LocalKubectl kubectl = site.cluster().kubectl();
    var argo = new ArgoHealthCheckRunner(kubectl, folder);
    var helm = new HelmRunner(kubectl);
    String all = ForegroundProcess.run(CheckoutPaths.tool("kustomize"), "build", EXAMPLE).orFail();
    assertThat(ForegroundProcess.run(CheckoutPaths.tool("kustomize"), "build", EXAMPLE).orFail())
        .isEqualTo(all);
    try {
      // Helm's --wait is kstatus, the library by which Flux judges.
      String pools = chartOfPools(all).toString();
      assertThat(helm.attempt("install", "pools", pools, "--wait=watcher", "--timeout=2s").output())
          .contains("DesktopPool", "InProgress");
      kubectl.run("wait", POOL, "--for=condition=Ready=False");
      assertThat(argo.of(POOL)).startsWith("Progressing").contains("turin-nights");

      kubectl.attempt(all, "apply", "--server-side", "--filename=-").orFail();
      helm.attempt("upgrade", "pools", pools, "--wait=watcher", "--timeout=3m").orFail();
      assertThat(argo.of(POOL)).startsWith("Healthy");
      assertThat(argo.of(WINDOW)).startsWith("Healthy");
      assertThat(kubectl.attempt(all, "diff", "--server-side", "--filename=-").orFail()).isEmpty();

      kubectl.run("patch", WINDOW, "--type=merge", "-p", "{\"spec\":{\"timeZone\":\"Mars/Gale\"}}");
      Poller.until("the window is degraded", () -> argo.of(WINDOW).startsWith("Degraded"));
    } finally {
      helm.attempt("uninstall", "pools");
      kubectl.attempt(all, "delete", "--ignore-not-found", "--wait=false", "--filename=-");
    }
  }

  @Test
  void jobThatArrivesBeforeItsSolverRunsOnceItComesAndShowsNoDiff(ExampleSite site) {
    LocalKubectl kubectl = site.cluster().kubectl();
    var argo = new ArgoHealthCheckRunner(kubectl, folder);
    ExampleJob job =
        site.prepare("wait", "early").with("/spec/ranks", 1).with("/spec/solverName", "late");
    job.letFinish();
    job.submit().awaitWaiting("late");
    assertThat(argo.of("dynajob/early")).startsWith("Progressing").contains("late");

    try {
      kubectl.apply(
          YamlDocument.parse(
              """
              apiVersion: nightgrid.io/v1alpha1
              kind: Solver
              metadata: {name: late}
              spec: {dialect: Command, executable: /bin/sh}
              """));
      job.awaitPhase("Succeeded");
    } finally {
      kubectl.run("delete", "solver", "late", "--ignore-not-found");
    }

    assertThat(argo.of("dynajob/early")).startsWith("Healthy");
    assertThat(kubectl.attempt(job.manifest().yaml(), "diff", "--filename=-").orFail()).isEmpty();
    assertThat(argo.judge("{\"kind\": \"DynaJob\"}")).startsWith("Progressing");
    assertThat(argo.judge("{\"kind\": \"DynaJob\", \"status\": {\"phase\": \"Failed\"}}"))
        .startsWith("Degraded");
  }

  private Path chartOfPools(String all) {
    Path chart = UncheckedFiles.publicFolder(folder.resolve("pools"));
    UncheckedFiles.write(
        chart.resolve("Chart.yaml"), "{apiVersion: v2, name: pools, version: 1.0.0}");
    Path templates = UncheckedFiles.publicFolder(chart.resolve("templates"));
    for (String document : all.split("(?m)^---$", -1)) {
      YamlDocument manifest = YamlDocument.parse(document);
      if (manifest.text("/kind").equals("DesktopPool")) {
        UncheckedFiles.write(
            templates.resolve(manifest.text("/metadata/name") + ".yaml"), document);
      }
    }
    return chart;
  }
}
