package io.nightgrid.operator.controller.desktop;

import com.fasterxml.jackson.databind.node.JsonNodeFactory;
import com.fasterxml.jackson.databind.node.ObjectNode;
import io.fabric8.kubernetes.api.model.Node;
import io.fabric8.kubernetes.api.model.ObjectMeta;
import io.nightgrid.core.scheduling.Cordons;
import io.nightgrid.core.scheduling.DesktopState;
import io.nightgrid.core.scheduling.Plan;
import io.nightgrid.protocol.metadata.NodeMetadataKeys;
import java.util.Objects;
import java.util.Optional;

/** The merge patch that makes a desktop's Node look as planned. */
final class NodePatch {
  private static final int LONGEST_LABEL = 63;

  private NodePatch() {}

  /** Returns nothing if the Node is as planned. The patch fails if the Node has changed since. */
  static Optional<String> toward(Plan.Desktop wanted, Node node) {
    ObjectMeta metadata = node.getMetadata();
    String pool = wanted.pool() == null ? null : label(wanted.pool());
    boolean isCordoned = Boolean.TRUE.equals(node.getSpec().getUnschedulable());
    // The plan may be older than an administrator's cordon, which must stand all the same.
    boolean cordoned =
        !wanted.state().open() || Cordons.byAdministrator(isCordoned, metadata.getLabels());
    boolean marked =
        wanted.state().open() || (wanted.state() == DesktopState.CORDONED && isCordoned);
    boolean samePolicy =
        Objects.equals(wanted.policy(), metadata.getAnnotations().get(NodeMetadataKeys.POLICY));
    if (samePolicy
        && Objects.equals(pool, metadata.getLabels().get(NodeMetadataKeys.POOL))
        && marked == metadata.getLabels().containsKey(Cordons.MARK)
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
        .put(Cordons.MARK, marked ? "true" : null);
    if (!samePolicy) {
      patchedMetadata.putObject("annotations").put(NodeMetadataKeys.POLICY, wanted.policy());
    }
    patch.putObject("spec").put("unschedulable", cordoned);
    return Optional.of(patch.toString());
  }

  /** A pool's name may be longer than a label's value. */
  private static String label(String pool) {
    return pool.length() <= LONGEST_LABEL
        ? pool
        : "%s-%08x".formatted(pool.substring(0, LONGEST_LABEL - 9), pool.hashCode());
  }
}
