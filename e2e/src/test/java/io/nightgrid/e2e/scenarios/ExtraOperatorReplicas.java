package io.nightgrid.e2e.scenarios;

import io.nightgrid.e2e.cluster.LocalCluster;
import io.nightgrid.e2e.cluster.LocalOperator;
import io.nightgrid.e2e.process.ForegroundProcess;
import io.nightgrid.e2e.process.Poller;
import java.time.Duration;
import java.util.List;
import java.util.Map;
import java.util.stream.Stream;

/** Two more operators beside a cluster's own, with a Lease that soon runs out. */
final class ExtraOperatorReplicas implements AutoCloseable {
  /** Leaves a gang time to go while a new leader's start has the processors. */
  static final Duration SLOT = Duration.ofSeconds(28);

  private final LocalCluster cluster;
  private final List<LocalOperator> all;

  ExtraOperatorReplicas(LocalCluster cluster) {
    this.cluster = cluster;
    var settings =
        Map.of(
            "NIGHTGRID_LEADER_LEASE_TIME",
            "9s",
            "NIGHTGRID_SLOT_LENGTH",
            SLOT.toSeconds() + "s",
            "NIGHTGRID_RETRY_DELAY",
            "5600ms",
            "NIGHTGRID_PROGRESS_INTERVAL",
            "2800ms");
    all =
        Stream.of("replica-a", "replica-b")
            .map(
                name ->
                    new LocalOperator(cluster.sandbox(), cluster.controlPlane(), name, settings))
            .toList();
  }

  List<LocalOperator> all() {
    return all;
  }

  LocalOperator awaitLeader() {
    return Poller.forValue(
        "a replica leads", () -> all.stream().filter(ExtraOperatorReplicas::leads).findFirst());
  }

  /** Waits until the other replica has taken the lead, and returns it. */
  LocalOperator awaitSuccessor(LocalOperator gone) {
    LocalOperator successor = all.get(1 - all.indexOf(gone));
    successor.daemon().await("the standby leads", () -> leads(successor));
    return successor;
  }

  static boolean leads(LocalOperator operator) {
    return operator.isReady() && operator.metrics().contains("\nnightgrid_leader 1.0");
  }

  static void signal(LocalOperator operator, String signal) {
    ForegroundProcess.run(
            "sh", "-c", "kill -%s %d".formatted(signal, operator.daemon().handle().pid()))
        .orFail();
  }

  /** Leaves the Lease free for the cluster's own operator, which the next scenario starts. */
  @Override
  public void close() {
    all.forEach(replica -> replica.daemon().close());
    cluster.operator().kill();
    cluster
        .client()
        .leases()
        .inNamespace(LocalOperator.NAMESPACE)
        .withName("nightgrid-operator")
        .delete();
  }
}
