package io.nightgrid.e2e.fleet;

import io.fabric8.kubernetes.api.model.coordination.v1.Lease;
import io.fabric8.kubernetes.api.model.coordination.v1.LeaseBuilder;
import io.nightgrid.e2e.cluster.AgentHostSpec;
import java.time.Duration;
import java.time.ZoneOffset;
import java.time.ZonedDateTime;
import java.util.List;
import java.util.Map;
import java.util.concurrent.CompletionException;
import java.util.concurrent.ConcurrentHashMap;
import java.util.concurrent.Executors;
import java.util.concurrent.Future;
import java.util.concurrent.ScheduledExecutorService;
import java.util.concurrent.ThreadLocalRandom;
import java.util.concurrent.TimeUnit;
import java.util.concurrent.atomic.AtomicInteger;

/**
 * Stands in for any number of agents: it registers their Nodes and renews their Leases, and runs no
 * process. Pods bound to its Nodes stay as they are.
 */
public final class SimulatedAgentFleet implements AutoCloseable {
  private static final String LEASES = "kube-node-lease";

  private final RawApiClient admin;
  private final Duration heartbeat;
  private final ScheduledExecutorService timer = Executors.newScheduledThreadPool(16);
  private final Map<String, Future<?>> heartbeats = new ConcurrentHashMap<>();
  private final AtomicInteger missed = new AtomicInteger();
  private final AtomicInteger count = new AtomicInteger();

  /** The heartbeat must be well under the operator's host timeout. */
  public SimulatedAgentFleet(RawApiClient admin, Duration heartbeat) {
    this.admin = admin;
    this.heartbeat = heartbeat;
  }

  /** Registers idle hosts that all have the given labels. */
  public void add(List<AgentHostSpec> hosts, Map<String, String> labels) {
    ParallelRequests.forEach(
        hosts,
        host -> {
          admin
              .client()
              .resource(SimulatedNodeFactory.of(host, labels, count.getAndIncrement()))
              .create();
          admin.client().resource(lease(host.name())).create();
          long period = heartbeat.toMillis();
          long phase = ThreadLocalRandom.current().nextLong(period);
          heartbeats.put(
              host.name(),
              timer.scheduleAtFixedRate(
                  () -> renew(host.name()), phase, period, TimeUnit.MILLISECONDS));
        });
  }

  /** Returns how many renewals have been refused, or have had no answer. */
  public int missedHeartbeats() {
    return missed.get();
  }

  /** Stops every heartbeat. */
  @Override
  public void close() {
    heartbeats.values().forEach(beat -> beat.cancel(false));
    timer.shutdown();
  }

  private void renew(String host) {
    String path = "apis/coordination.k8s.io/v1/namespaces/%s/leases/%s".formatted(LEASES, host);
    try {
      if (!admin.sendAs(host, admin.patch(path, lease(host)))) {
        missed.incrementAndGet();
      }
    } catch (CompletionException unanswered) {
      missed.incrementAndGet();
    }
  }

  private static Lease lease(String host) {
    return new LeaseBuilder()
        .withNewMetadata()
        .withNamespace(LEASES)
        .withName(host)
        .endMetadata()
        .withNewSpec()
        .withHolderIdentity(host)
        .withLeaseDurationSeconds(40)
        .withRenewTime(ZonedDateTime.now(ZoneOffset.UTC))
        .endSpec()
        .build();
  }
}
