package io.nightgrid.e2e.fleet;

import io.fabric8.kubernetes.api.model.Node;
import io.fabric8.kubernetes.api.model.NodeBuilder;
import io.fabric8.kubernetes.api.model.NodeCondition;
import io.fabric8.kubernetes.api.model.NodeConditionBuilder;
import io.fabric8.kubernetes.api.model.Quantity;
import io.nightgrid.protocol.metadata.NodeMetadataKeys;
import io.nightgrid.protocol.report.AvailabilityReason;
import io.nightgrid.protocol.report.HostReport;
import io.nightgrid.protocol.wire.VersionedJson;
import java.time.Instant;
import java.time.temporal.ChronoUnit;
import java.util.List;
import java.util.Map;

/** Builds Nodes as an agent would write them. */
final class SimulatedNodeFactory {
  private SimulatedNodeFactory() {}

  static Node desktop(String name, int type, int number) {
    var report =
        new HostReport("simulated", "type-" + type, 1 + type / 10.0, 0, "Linux", List.of(), null);
    Map<String, Quantity> room =
        Map.of(
            "cpu", new Quantity("1"),
            "memory", new Quantity("4Gi"),
            "ephemeral-storage", new Quantity("200Gi"),
            "pods", new Quantity("110"));
    return new NodeBuilder()
        .withNewMetadata()
        .withName(name)
        .addToLabels(NodeMetadataKeys.ROLE, NodeMetadataKeys.DESKTOP)
        .addToLabels("kubernetes.io/hostname", name)
        .addToLabels("node.kubernetes.io/exclude-disruption", "true")
        .addToAnnotations(NodeMetadataKeys.HOST_REPORT, VersionedJson.write(report))
        .endMetadata()
        .withNewSpec()
        .withUnschedulable(true)
        .addNewTaint()
        .withKey(NodeMetadataKeys.AGENT_TAINT)
        .withEffect("NoSchedule")
        .endTaint()
        .endSpec()
        .withNewStatus()
        .withCapacity(room)
        .withAllocatable(room)
        // The operator polls leaders, so the address must be one of this machine.
        .addNewAddress("127.1.%d.%d".formatted(number / 250, 1 + number % 250), "InternalIP")
        .withConditions(
            condition("Ready", "Simulated"),
            condition(NodeMetadataKeys.AVAILABLE, AvailabilityReason.IDLE.reason()))
        .endStatus()
        .build();
  }

  private static NodeCondition condition(String type, String reason) {
    String now = Instant.now().truncatedTo(ChronoUnit.SECONDS).toString();
    return new NodeConditionBuilder()
        .withType(type)
        .withStatus("True")
        .withReason(reason)
        .withLastHeartbeatTime(now)
        .withLastTransitionTime(now)
        .build();
  }
}
