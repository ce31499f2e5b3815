package io.nightgrid.operator.heartbeat;

import io.fabric8.kubernetes.api.model.coordination.v1.Lease;
import io.fabric8.kubernetes.client.KubernetesClient;
import io.fabric8.kubernetes.client.KubernetesClientException;
import io.fabric8.kubernetes.client.informers.SharedIndexInformer;
import io.nightgrid.operator.cache.InformerRunner;
import io.nightgrid.operator.concurrent.BackgroundTimer;
import io.nightgrid.operator.concurrent.ReplanSignal;
import io.nightgrid.scheduler.model.site.SchedulerTimings;
import jakarta.inject.Singleton;
import java.time.Duration;
import java.util.List;
import org.jboss.logging.Logger;

/**
 * Watches node Leases to know which hosts are alive. Time in which the operator was disconnected or
 * paused doesn't count against a host, so jobs outlive an outage of the API server.
 */
@Singleton
public final class NodeHeartbeatMonitor {
  private static final Logger LOG = Logger.getLogger(NodeHeartbeatMonitor.class);
  private static final String LEASES = "kube-node-lease";
  private static final Duration CHECK_PERIOD = Duration.ofMillis(250);

  /** Desktops go off one by one, and a list of all Leases for each would be quadratic. */
  private static final int MAX_READS_BY_NAME = 4;

  private final KubernetesClient client;
  private final ReplanSignal replan;
  private final HeartbeatTimeoutDetector detector;
  private final long maxPause;
  private final BackgroundTimer timer = new BackgroundTimer("heartbeats", 1);
  private long lastTick = System.nanoTime();

  NodeHeartbeatMonitor(KubernetesClient client, ReplanSignal replan, SchedulerTimings timing) {
    this.client = client;
    this.replan = replan;
    this.detector = new HeartbeatTimeoutDetector(timing.hostTimeout(), lastTick);
    this.maxPause = timing.hostTimeout().toNanos() / 2;
  }

  public void start(InformerRunner informers) {
    SharedIndexInformer<Lease> leases =
        informers.start(client.leases().inNamespace(LEASES), this::observe, this::forget);
    timer.repeat(() -> checkTimeouts(leases.isWatching()), CHECK_PERIOD, CHECK_PERIOD);
  }

  public void stop() {
    timer.stop();
  }

  public boolean alive(String host) {
    return detector.alive(host);
  }

  void checkTimeouts(boolean watching) {
    long now = tick(watching);
    List<String> overdue = detector.overdue(now);
    if (overdue.isEmpty()) {
      return;
    }
    // A watch can stall silently, so the Leases are read again before a host counts as lost.
    tick(reread(overdue, now));
    List<String> lost = detector.markOverdueLost(now);
    if (!lost.isEmpty()) {
      LOG.infof("No heartbeat from %s.", lost);
      replan.signal();
    }
  }

  private long tick(boolean connected) {
    long now = System.nanoTime();
    if (!connected || now - lastTick > maxPause) {
      detector.disconnectedUntil(now);
    }
    lastTick = now;
    return now;
  }

  /** Reads all Leases if many hosts are overdue, or if the watch has missed a renewal. */
  private boolean reread(List<String> overdue, long now) {
    var leases = client.leases().inNamespace(LEASES);
    boolean few = overdue.size() <= MAX_READS_BY_NAME;
    try {
      if (few) {
        for (String host : overdue) {
          leases.withField("metadata.name", host).list().getItems().forEach(this::observe);
        }
      }
      if (!few || detector.overdue(now).size() < overdue.size()) {
        leases.list().getItems().forEach(this::observe);
      }
      return true;
    } catch (KubernetesClientException e) {
      LOG.warnf("Can't read the Leases, so no host is given up: %s", e.getMessage());
      return false;
    }
  }

  void observe(Lease lease) {
    String renewal = lease.getSpec() == null ? "" : String.valueOf(lease.getSpec().getRenewTime());
    if (detector.observe(lease.getMetadata().getName(), renewal, System.nanoTime())) {
      replan.signal();
    }
  }

  private void forget(Lease lease) {
    detector.forget(lease.getMetadata().getName());
    replan.signal();
  }
}
