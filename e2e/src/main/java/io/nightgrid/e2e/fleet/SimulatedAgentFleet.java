package io.nightgrid.e2e.fleet;

import io.fabric8.kubernetes.api.model.coordination.v1.Lease;
import io.fabric8.kubernetes.api.model.coordination.v1.LeaseBuilder;
import java.time.Duration;
import java.time.ZoneOffset;
import java.time.ZonedDateTime;
import java.util.concurrent.CompletionException;
import java.util.concurrent.Executors;
import java.util.concurrent.ScheduledExecutorService;
import java.util.concurrent.ThreadLocalRandom;
import java.util.concurrent.TimeUnit;
import java.util.concurrent.atomic.AtomicInteger;
import java.util.stream.IntStream;

/**
 * Stands in for any number of agents: it registers their Nodes and renews their Leases, and runs no
 * process. Pods bound to its Nodes stay as they are.
 */
public final class SimulatedAgentFleet implements AutoCloseable {
  private static final String LEASES = "kube-node-lease";

  private final RawApiClient admin;
  private final Duration heartbeat;
  private final ScheduledExecutorService timer = Executors.newScheduledThreadPool(16);

  private final AtomicInteger missed = new AtomicInteger();

  /** The heartbeat must be well under the operator's host timeout. */
  public SimulatedAgentFleet(RawApiClient admin, Duration heartbeat) {
    this.admin = admin;
    this.heartbeat = heartbeat;
  }

  /**
   * Registers idle desktops of one core and three types, with a gang's worth of each type in turn.
   */
  void addDesktops(int count) {
    ParallelRequests.forEach(IntStream.range(0, count).boxed().toList(), this::addDesktop);
  }

  @SuppressWarnings("FutureReturnValueIgnored") // Shutting the timer down cancels the heartbeat.
  private void addDesktop(int number) {
    String name = "ws-" + number;
    int type = number / LoadTestSite.RANKS % 3;
    admin.client().resource(SimulatedNodeFactory.desktop(name, type, number)).create();
    admin.client().resource(lease(name)).create();
    long period = heartbeat.toMillis();
    long phase = ThreadLocalRandom.current().nextLong(period);
    timer.scheduleAtFixedRate(() -> renew(name), phase, period, TimeUnit.MILLISECONDS);
  }

  /** Returns how many renewals have been refused, or have had no answer. */
  public int missedHeartbeats() {
    return missed.get();
  }

  /** Stops every heartbeat. */
  @Override
  public void close() {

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
