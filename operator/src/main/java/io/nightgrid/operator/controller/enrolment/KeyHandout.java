package io.nightgrid.operator.controller.enrolment;

import io.fabric8.kubernetes.api.model.Node;
import io.fabric8.kubernetes.client.KubernetesClient;
import io.fabric8.kubernetes.client.KubernetesClientException;
import io.nightgrid.operator.cluster.Caches;
import io.nightgrid.operator.cluster.Leading;
import io.nightgrid.operator.controller.Annotations;
import io.nightgrid.operator.pods.SigningKey;
import io.nightgrid.protocol.metadata.NodeMetadataKeys;
import io.nightgrid.protocol.signing.KeyRotationChain;
import io.nightgrid.protocol.wire.VersionedJson;
import jakarta.enterprise.event.Observes;
import jakarta.inject.Singleton;
import java.time.Duration;
import java.util.List;
import java.util.Map;
import org.jboss.logging.Logger;

/**
 * Puts the order keys' lineage on each agent's Node, also while its host is off. Until the first
 * rotation there is none, and nothing is written.
 */
@Singleton
final class KeyHandout {
  private static final Logger LOG = Logger.getLogger(KeyHandout.class);
  private static final Duration PAUSE = Duration.ofSeconds(1);

  private final KubernetesClient client;
  private final Caches caches;
  private final SigningKey key;

  KeyHandout(KubernetesClient client, Caches caches, SigningKey key) {
    this.client = client;
    this.caches = caches;
    this.key = key;
  }

  void start(@Observes Leading leading) {
    if (!key.lineage().successions().isEmpty()) {
      String lineage = VersionedJson.write(key.lineage());
      leading.repeat("key-handout", () -> round(lineage), Duration.ZERO, PAUSE);
    }
  }

  private void round(String lineage) {
    for (Node node : caches.nodes().list().toList()) {
      Map<String, String> annotations = node.getMetadata().getAnnotations();
      if (annotations.containsKey(NodeMetadataKeys.HOST_REPORT)
          && !lineage.equals(annotations.get(KeyRotationChain.ANNOTATION))) {
        handTo(node, lineage);
      }
    }
    key.publish();
  }

  /** One Node that is refused holds up no other. */
  private void handTo(Node node, String lineage) {
    try {
      Annotations.patch(client, node, Map.of(KeyRotationChain.ANNOTATION, lineage), List.of());
    } catch (KubernetesClientException e) {
      LOG.warnf(
          "Node %s has not got the new order key yet: %s",
          node.getMetadata().getName(), e.getMessage());
    }
  }
}
