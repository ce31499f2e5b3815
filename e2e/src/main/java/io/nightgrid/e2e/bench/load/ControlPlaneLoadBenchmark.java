package io.nightgrid.e2e.bench.load;

import io.nightgrid.e2e.bench.BenchmarkResults;
import io.nightgrid.e2e.cluster.BareControlPlane;
import io.nightgrid.e2e.cluster.LocalControlPlane;
import io.nightgrid.e2e.cluster.LocalOperator;
import io.nightgrid.e2e.fleet.LoadTestSite;
import io.nightgrid.e2e.fleet.RawApiClient;
import io.nightgrid.e2e.fleet.SimulatedAgentFleet;
import io.nightgrid.e2e.fleet.SimulatedPodRunner;
import io.nightgrid.e2e.process.BackgroundProcess;
import io.nightgrid.e2e.process.ProcessSandbox;
import java.time.Duration;
import java.util.concurrent.Callable;
import org.awaitility.Awaitility;

/**
 * Holds a large site through an opening and a close, beside a production client. The system
 * properties {@code desktops} and {@code jobs} change its size.
 */
public final class ControlPlaneLoadBenchmark {
  private static final int DESKTOPS = Integer.getInteger("desktops", 1500);
  private static final int JOBS = Integer.getInteger("jobs", 10_000);
  private static final Duration HEARTBEAT = Duration.ofSeconds(10);
  private static final int WRITES_AT_REST = 150;

  private final BenchmarkResults figures = new BenchmarkResults();
  private final ApiLatencyProbe probe;

  private ControlPlaneLoadBenchmark(ApiLatencyProbe probe) {
    this.probe = probe;
  }

  public static void main(String[] args) {
    System.out.printf(
        """
        A real control plane and operator, %d simulated one-core desktops (Leases renewed every %d s)
        and %d queued 12-rank jobs. Pods are reported as running, and as stopped when deleted.
        Meanwhile a production client changes a ConfigMap ten times a second.
        """,
        DESKTOPS, HEARTBEAT.toSeconds(), JOBS);
    BenchmarkResults figures;
    try (ProcessSandbox sandbox = ProcessSandbox.create("bench-load")) {
      var controlPlane = new BareControlPlane(sandbox);
      try (var probe = new ApiLatencyProbe(controlPlane)) {
        figures = new ControlPlaneLoadBenchmark(probe).measure(sandbox, controlPlane);
      }
    }
    System.out.println(figures.json());
    System.exit(0);
  }

  private BenchmarkResults measure(ProcessSandbox sandbox, LocalControlPlane controlPlane) {
    figures.add("desktops", DESKTOPS);
    figures.add("jobs", JOBS);
    // The first writes pay for compilation.
    probe.await(50);
    atRest("without");
    controlPlane.install();
    RawApiClient admin = RawApiClient.of(controlPlane.admin().kubeconfig());
    try (var fleet = new SimulatedAgentFleet(admin, HEARTBEAT);
        var pods = new SimulatedPodRunner(admin)) {
      var site = new LoadTestSite(admin, fleet, DESKTOPS, JOBS);
      BackgroundProcess operator = LocalOperator.forLoadTest(sandbox, controlPlane).daemon();
      timed("intake", operator, () -> LoadTestSite.awaitOperatorIdle(admin, operator, JOBS));
      atRest("day");
      timed(
          "opening",
          operator,
          () -> {
            site.openWindowIn(Duration.ZERO);
            await(
                operator,
                () -> pods.started() == DESKTOPS / LoadTestSite.RANKS * LoadTestSite.RANKS);
          });
      atRest("night");
      timed(
          "closing",
          operator,
          () -> {
            site.closeWindow();
            await(operator, pods::areGone);
          });
      figures.add("operatorRssMiB", operator.peakRssMebibytes());
      figures.add("missedHeartbeats", fleet.missedHeartbeats());
    }
    return figures;
  }

  private void atRest(String phase) {
    latency(phase, () -> probe.await(WRITES_AT_REST));
  }

  private void timed(String phase, BackgroundProcess operator, Runnable work) {
    long began = System.nanoTime();
    double cpu = operator.cpuSeconds();
    latency(phase, work);
    figures.add(phase + "Seconds", (System.nanoTime() - began) / 1e9);
    figures.add(phase + "OperatorCpuSeconds", operator.cpuSeconds() - cpu);
  }

  private void latency(String phase, Runnable work) {
    ApiLatencyProbe.Latency latency = probe.during(work);
    figures.add(phase + "P50Millis", latency.p50Millis());
    figures.add(phase + "P99Millis", latency.p99Millis());
  }

  private static void await(BackgroundProcess operator, Callable<Boolean> condition) {
    Awaitility.await()
        .atMost(Duration.ofMinutes(10))
        .pollInterval(Duration.ofMillis(500))
        .failFast("The operator has exited. See its log.", () -> !operator.isAlive())
        .until(condition);
  }
}
