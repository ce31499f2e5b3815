package io.nightgrid.e2e.fleet;

import io.nightgrid.e2e.cluster.LocalControlPlane;
import io.nightgrid.e2e.cluster.LocalOperator;
import io.nightgrid.e2e.process.BackgroundProcess;
import io.nightgrid.e2e.process.CheckoutPaths;
import io.nightgrid.e2e.process.ProcessSandbox;
import io.nightgrid.e2e.process.UncheckedFiles;
import java.nio.file.Path;
import java.util.List;
import java.util.Map;

/** The packaged operator with its own JVM options, and what it has used. */
public final class MeasuredOperator {
  private final Path kubeconfig;
  private final BackgroundProcess daemon;

  public MeasuredOperator(ProcessSandbox sandbox, LocalControlPlane controlPlane) {
    kubeconfig =
        controlPlane.kubeconfigForServiceAccount(LocalOperator.NAMESPACE, "nightgrid-operator");
    daemon =
        sandbox.start(
            "operator",
            List.of(CheckoutPaths.command("nightgrid-operator").toString()),
            Map.of(
                "KUBECONFIG", kubeconfig.toString(),
                "QUARKUS_HTTP_HOST", "127.0.0.1",
                "QUARKUS_HTTP_PORT", Integer.toString(ProcessSandbox.freePort()),
                // No pod ever runs, and no gang is to wait for the store.
                "NIGHTGRID_START_TIMEOUT", "30m",
                "NIGHTGRID_STORE_WRITERS", "1000"));
  }

  public Path kubeconfig() {
    return kubeconfig;
  }

  public boolean isAlive() {
    return daemon.isAlive();
  }

  public double cpuSeconds() {
    return daemon.handle().info().totalCpuDuration().orElseThrow().toMillis() / 1e3;
  }

  /** Returns the most memory that the process has had resident since it started. */
  public long peakRssMebibytes() {
    return UncheckedFiles.read(Path.of("/proc/" + daemon.handle().pid() + "/status"))
        .lines()
        .filter(line -> line.startsWith("VmHWM:"))
        .mapToLong(line -> Long.parseLong(line.replaceAll("\\D", "")) / 1024)
        .findFirst()
        .orElseThrow();
  }

  public void stop() {
    daemon.stop();
  }
}
