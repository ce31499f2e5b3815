package io.nightgrid.e2e.bench.load;

import io.nightgrid.e2e.cluster.LocalControlPlane;
import io.nightgrid.e2e.cluster.LocalKubectl;
import io.nightgrid.e2e.fleet.RawApiClient;
import io.nightgrid.e2e.process.Poller;
import java.util.Map;
import java.util.concurrent.BlockingQueue;
import java.util.concurrent.Executors;
import java.util.concurrent.Future;
import java.util.concurrent.LinkedBlockingQueue;
import java.util.concurrent.ScheduledExecutorService;
import java.util.concurrent.TimeUnit;

/**
 * Stands in for another team's controller: changes one ConfigMap ten times a second, and times each
 * write.
 */
final class ApiLatencyProbe implements AutoCloseable {
  private static final String CONFIG_MAP = "api/v1/namespaces/default/configmaps/production";

  private final RawApiClient api;
  private final ScheduledExecutorService timer = Executors.newSingleThreadScheduledExecutor();
  private final Future<?> writing;
  private final BlockingQueue<Long> nanos = new LinkedBlockingQueue<>();

  ApiLatencyProbe(LocalControlPlane controlPlane) {
    LocalKubectl admin = controlPlane.admin();
    admin.run("create", "configmap", "production", "--namespace=default");
    admin.run(
        "create", "role", "shop", "--namespace=default", "--verb=patch", "--resource=configmaps");
    admin.run("create", "rolebinding", "shop", "--namespace=default", "--role=shop", "--user=shop");
    api = RawApiClient.of(controlPlane.kubeconfigFor("shop", "CN=shop"));
    writing = timer.scheduleWithFixedDelay(this::write, 1000, 100, TimeUnit.MILLISECONDS);
  }

  /** Runs the phase, and returns the median and the 99th percentile of the writes in it. */
  Latency during(Runnable phase) {
    nanos.clear();
    phase.run();
    if (writing.isDone()) {
      throw new IllegalStateException("The API server refused a write of the production client.");
    }
    long[] sorted = nanos.stream().mapToLong(Long::longValue).sorted().toArray();
    return new Latency(sorted[sorted.length / 2] / 1e6, sorted[sorted.length * 99 / 100] / 1e6);
  }

  /** Waits for so many writes. */
  void await(int writes) {
    Poller.until("the production client has written", () -> nanos.size() >= writes);
  }

  private void write() {
    long began = System.nanoTime();
    api.send(api.patch(CONFIG_MAP, Map.of("data", Map.of("at", Long.toString(began)))));
    nanos.add(System.nanoTime() - began);
  }

  @Override
  public void close() {
    timer.shutdownNow();
  }

  record Latency(double p50Millis, double p99Millis) {}
}
