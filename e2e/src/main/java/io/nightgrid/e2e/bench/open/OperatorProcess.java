package io.nightgrid.e2e.bench.open;

import io.nightgrid.e2e.process.Checkout;
import io.nightgrid.e2e.process.Daemon;
import io.nightgrid.e2e.process.Disk;
import io.nightgrid.e2e.process.Sandbox;
import java.nio.file.Path;
import java.util.List;
import java.util.Map;

/** The packaged operator with its own JVM options, and what it has used. */
final class OperatorProcess {
  private final Daemon daemon;

  OperatorProcess(Sandbox sandbox, Path kubeconfig) {
    daemon =
        sandbox.start(
            "operator",
            List.of(Checkout.command("nightgrid-operator").toString()),
            Map.of(
                "KUBECONFIG", kubeconfig.toString(),
                "QUARKUS_HTTP_HOST", "127.0.0.1",
                "QUARKUS_HTTP_PORT", Integer.toString(Sandbox.freePort()),
                // No pod ever runs, and no gang is to wait for the store.
                "NIGHTGRID_START_TIMEOUT", "30m",
                "NIGHTGRID_STORE_WRITERS", "1000"));
  }

  boolean isAlive() {
    return daemon.isAlive();
  }

  double cpuSeconds() {
    return process().info().totalCpuDuration().orElseThrow().toMillis() / 1e3;
  }

  /** Returns the most memory that the process has had resident since it started. */
  long peakRssMebibytes() {
    return Disk.read(Path.of("/proc/" + process().pid() + "/status"))
        .lines()
        .filter(line -> line.startsWith("VmHWM:"))
        .mapToLong(line -> Long.parseLong(line.replaceAll("\\D", "")) / 1024)
        .findFirst()
        .orElseThrow();
  }

  void stop() {
    daemon.stop();
  }

  private static ProcessHandle process() {
    return ProcessHandle.current()
        .children()
        .filter(child -> child.info().commandLine().orElse("").contains("bin/nightgrid-operator"))
        .findFirst()
        .orElseThrow(() -> new IllegalStateException("The operator has exited. See its log."));
  }
}
