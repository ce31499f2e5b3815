package io.nightgrid.cli.doctor;

import io.nightgrid.kubectl.Kubectl;
import io.nightgrid.kubectl.KubectlException;
import io.nightgrid.kubectl.NodeView;
import io.nightgrid.kubectl.ObjectMetadata;
import io.nightgrid.protocol.metadata.NodeMetadataKeys;
import java.time.Duration;
import java.time.Instant;
import java.util.List;
import java.util.Optional;

/** Checks what must run in the control plane, and what must not. */
final class ControlPlaneCheck {
  private static final String PROBE_NODE = "nightgrid-doctor";

  /** Several terms of the Lease, and room for this machine's clock to be a little out. */
  private static final Duration MAX_LEASE_AGE = Duration.ofMinutes(2);

  private ControlPlaneCheck() {}

  static List<DoctorFinding> cloudController(InspectedCluster cluster) {
    String harm =
        "A cloud controller deletes the Node of each desktop that is switched off, with its hold and other labels.";
    String remedy =
        "Give Nightgrid a control plane of its own, or turn off the controller cloud-node-lifecycle.";
    for (var lease : cluster.leases("kube-system")) {
      if (lease.name().contains("cloud-controller")) {
        String message = "The Lease kube-system/%s shows one. %s".formatted(lease.name(), harm);
        return List.of(DoctorFinding.problem(message, remedy));
      }
    }
    // Kind names itself as the provider, and has no such controller.
    for (NodeView node : cluster.nodes()) {
      if (node.spec().providerID().matches("(?!kind:).+")) {
        String message =
            "Node %s has a provider id, so there may be one. %s".formatted(node.name(), harm);
        return List.of(DoctorFinding.warning(message, remedy));
      }
    }
    return List.of();
  }

  /** Asks, in a dry run, whether a node may choose its own pool. Flags can't always be read. */
  static List<DoctorFinding> nodeRestriction(InspectedCluster cluster) {
    String node =
        """
        {"apiVersion": "v1", "kind": "Node", "metadata": {"name": "%s", "labels": {"%s": "any"}}}"""
            .formatted(PROBE_NODE, NodeMetadataKeys.POOL);
    Kubectl kubectl = cluster.kubectl();
    try {
      kubectl.run(
          node,
          "create",
          "--filename=-",
          "--dry-run=server",
          "--validate=false",
          "--as=system:node:" + PROBE_NODE,
          "--as-group=system:nodes");
    } catch (KubectlException e) {
      if (String.valueOf(e.getMessage()).contains(NodeMetadataKeys.POOL)) {
        return List.of();
      }
      throw e;
    }
    return List.of(
        DoctorFinding.problem(
            "It is off, so root on any desktop could change production's Nodes and delete its pods.",
            "Start the API server with --enable-admission-plugins=NodeRestriction before any desktop joins."));
  }

  static List<DoctorFinding> operator(InspectedCluster cluster) {
    Optional<ObjectMetadata> deployment = cluster.operator();
    if (deployment.isEmpty()) {
      return List.of(
          DoctorFinding.warning(
              "Nightgrid is not installed.", "Install the chart charts/nightgrid."));
    }
    String namespace = deployment.get().namespace();
    boolean hasLeader =
        cluster.leases(namespace).stream()
            .filter(lease -> lease.name().equals("nightgrid-operator"))
            .filter(lease -> !lease.spec().holderIdentity().isEmpty())
            .flatMap(lease -> lease.renewedAt().stream())
            .anyMatch(renewed -> renewed.plus(MAX_LEASE_AGE).isAfter(Instant.now()));
    String describe = "describe pods -n " + namespace + " -l app.kubernetes.io/name=nightgrid";
    var finding =
        DoctorFinding.problem(
            "No replica leads, so no job starts.",
            "On a packaged server, read journalctl -u nightgrid-server-operator. Under Helm, see why:");
    return hasLeader ? List.of() : List.of(finding.withCommand(describe));
  }
}
