package io.nightgrid.operator.controller.desktop;

import com.fasterxml.jackson.databind.node.JsonNodeFactory;
import com.fasterxml.jackson.databind.node.ObjectNode;
import io.fabric8.kubernetes.api.model.Node;
import io.fabric8.kubernetes.api.model.ObjectMeta;
import io.nightgrid.protocol.metadata.NodeMetadataKeys;
import io.nightgrid.protocol.policy.DesktopPolicy;
import io.nightgrid.protocol.wire.VersionedJson;
import io.nightgrid.protocol.wire.WireFormatException;
import io.nightgrid.scheduler.model.plan.DesktopState;
import io.nightgrid.scheduler.model.plan.SchedulingPlan;
import io.nightgrid.scheduler.model.site.CordonMarker;
import java.util.Objects;
import java.util.Optional;
import org.jspecify.annotations.Nullable;

/** The merge patch that makes a desktop's Node look as planned. */
final class DesktopNodePatch {
  private static final int MAX_LABEL_LENGTH = 63;

  private DesktopNodePatch() {}

  /** Returns nothing if the Node is as planned. The patch fails if the Node has changed since. */
  static Optional<String> toward(SchedulingPlan.Desktop wanted, Node node) {
    ObjectMeta metadata = node.getMetadata();
    String pool = wanted.pool() == null ? null : label(wanted.pool());
    boolean isCordoned = Boolean.TRUE.equals(node.getSpec().getUnschedulable());
    // The plan may be older than an administrator's cordon, which must stand all the same.
    boolean cordoned =
        !wanted.state().open() || CordonMarker.byAdministrator(isCordoned, metadata.getLabels());
    boolean marked =
        wanted.state().open() || (wanted.state() == DesktopState.CORDONED && isCordoned);
    String policy = policy(wanted);
    boolean samePolicy =
        Objects.equals(policy, metadata.getAnnotations().get(NodeMetadataKeys.POLICY));
    if (samePolicy
        && Objects.equals(pool, metadata.getLabels().get(NodeMetadataKeys.POOL))
        && marked == metadata.getLabels().containsKey(CordonMarker.LABEL)
        && cordoned == isCordoned) {
      return Optional.empty();
    }

    // In a merge patch, null removes the key.
    ObjectNode patch = JsonNodeFactory.instance.objectNode();
    ObjectNode patchedMetadata =
        patch.putObject("metadata").put("resourceVersion", metadata.getResourceVersion());
    patchedMetadata
        .putObject("labels")
        .put(NodeMetadataKeys.POOL, pool)
        .put(CordonMarker.LABEL, marked ? "true" : null);
    if (!samePolicy) {
      patchedMetadata.putObject("annotations").put(NodeMetadataKeys.POLICY, policy);
    }
    patch.putObject("spec").put("unschedulable", cordoned);
    return Optional.of(patch.toString());
  }

  private static @Nullable String policy(SchedulingPlan.Desktop wanted) {
    if (wanted.policy() == null || wanted.wantedUntil() == null) {
      return wanted.policy();
    }
    try {
      return VersionedJson.write(
          DesktopPolicy.parse(wanted.policy()).withWantedUntil(wanted.wantedUntil()));
    } catch (WireFormatException e) {
      throw new IllegalStateException("The planner wrote a policy that can't be read.", e);
    }
  }

  /** A pool's name may be longer than a label's value. */
  private static String label(String pool) {
    return pool.length() <= MAX_LABEL_LENGTH
        ? pool
        : "%s-%08x".formatted(pool.substring(0, MAX_LABEL_LENGTH - 9), pool.hashCode());
  }
}
