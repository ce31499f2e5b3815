package io.nightgrid.e2e.fleet;

import io.fabric8.kubernetes.api.model.coordination.v1.Lease;
import io.fabric8.kubernetes.api.model.coordination.v1.LeaseBuilder;
import io.fabric8.kubernetes.client.KubernetesClient;
import io.fabric8.kubernetes.client.KubernetesClientException;
import io.fabric8.kubernetes.client.dsl.base.PatchContext;
import io.fabric8.kubernetes.client.dsl.base.PatchType;
import io.nightgrid.e2e.cluster.HostSpec;
import io.nightgrid.report.Availability;
import java.time.Duration;
import java.time.ZoneOffset;
import java.time.ZonedDateTime;
import java.util.List;
import java.util.Map;
import java.util.Objects;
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
public final class Fleet implements AutoCloseable {
  private static final String LEASES = "kube-node-lease";

  private final KubernetesClient client;
  private final Duration heartbeat;
  private final ScheduledExecutorService timer = Executors.newScheduledThreadPool(16);
  private final Map<String, Future<?>> heartbeats = new ConcurrentHashMap<>();
  private final AtomicInteger count = new AtomicInteger();

  /** The heartbeat must be well under the operator's host timeout. */
  public Fleet(KubernetesClient administrator, Duration heartbeat) {
    this.client = administrator;
    this.heartbeat = heartbeat;
  }

  /** Registers idle hosts that all have the given labels. */
  public void add(List<HostSpec> hosts, Map<String, String> labels) {
    Parallel.each(
        hosts,
        host -> {
          client.resource(SimulatedNodes.of(host, labels, count.getAndIncrement())).create();
          client.resource(lease(host.name())).create();
          long period = heartbeat.toMillis();
          long phase = ThreadLocalRandom.current().nextLong(period);
          heartbeats.put(
              host.name(),
              timer.scheduleAtFixedRate(
                  () -> renew(host.name()), phase, period, TimeUnit.MILLISECONDS));
        });
  }

  /** Has a host say whether it may be used, as when its owner comes or goes. */
  public void report(String host, Availability availability) {
    var conditions = Map.of("conditions", SimulatedNodes.conditions(availability));
    client
        .nodes()
        .withName(host)
        .subresource("status")
        .patch(PatchContext.of(PatchType.JSON_MERGE), json(Map.of("status", conditions)));
  }

  /** Stops a host's heartbeat, as a power cut would. */
  public void switchOff(String host) {
    Objects.requireNonNull(heartbeats.get(host), host).cancel(false);
  }

  /** Stops every heartbeat and deletes the Nodes and Leases, for a cluster that lives on. */
  public void remove() {
    close();
    Parallel.each(
        List.copyOf(heartbeats.keySet()),
        host -> {
          client.nodes().withName(host).delete();
          client.resource(lease(host)).delete();
        });
  }

  /** Stops every heartbeat. */
  @Override
  public void close() {
    timer.shutdownNow();
  }

  private void renew(String host) {
    Lease lease = lease(host);
    try {
      client.resource(lease).patch(PatchContext.of(PatchType.JSON_MERGE), json(lease));
    } catch (KubernetesClientException missed) {
      // An agent would try again at its next beat, too.
    }
  }

  private String json(Object value) {
    return client.getKubernetesSerialization().asJson(value);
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
