package io.nightgrid.e2e.cluster;

import io.nightgrid.e2e.process.CheckoutPaths;
import io.nightgrid.e2e.process.ForegroundProcess;
import java.nio.file.Path;
import java.util.List;
import java.util.stream.Stream;

/** Runs the real helm on the release "nightgrid", as the user of a kubeconfig. */
public record HelmRunner(LocalKubectl kubectl) {
  public static final String RELEASE = "nightgrid";
  public static final Path CHART = CheckoutPaths.file("charts/nightgrid");

  /** Installs all but the operator's pods, for an operator that runs as a plain process. */
  public void installWithoutPods() {
    install("--set=replicas=0");
  }

  /** Installs or upgrades the chart, and returns once its kinds can be used. */
  public void install(String... options) {
    attemptInstall(CHART, options).orFail();
    kubectl.run("wait", "--for=condition=Established", "--all", "customresourcedefinitions");
  }

  public ForegroundProcess.Result attemptInstall(Path chart, String... options) {
    return attempt(
        Stream.concat(
                Stream.of("upgrade", "--install", "--create-namespace", RELEASE, chart.toString()),
                Stream.of(options))
            .toArray(String[]::new));
  }

  /** Runs a command in the operator's namespace, and returns however it ends. */
  public ForegroundProcess.Result attempt(String... arguments) {
    ProcessBuilder helm =
        kubectl.command(CheckoutPaths.tool("helm"), "--namespace=" + LocalOperator.NAMESPACE);
    helm.command().addAll(List.of(arguments));

    return ForegroundProcess.run(helm, "");
  }
}
