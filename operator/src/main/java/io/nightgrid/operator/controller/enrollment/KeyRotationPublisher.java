package io.nightgrid.operator.controller.enrollment;

import io.fabric8.kubernetes.api.model.Node;
import io.fabric8.kubernetes.client.KubernetesClient;
import io.nightgrid.operator.cache.ResourceCaches;
import io.nightgrid.operator.controller.AnnotationPatcher;
import io.nightgrid.operator.leaderelection.LeadershipAcquiredEvent;
import io.nightgrid.operator.signing.SigningKeyManager;
import io.nightgrid.protocol.metadata.NodeMetadataKeys;
import io.nightgrid.protocol.signing.KeyRotationChain;
import io.nightgrid.protocol.wire.VersionedJson;
import jakarta.enterprise.event.Observes;
import jakarta.inject.Singleton;
import java.time.Duration;
import java.util.stream.Stream;

/**
 * Annotates each agent's Node with the chain of signing key rotations, even while its host is off.
 * Nothing is written before the first rotation.
 */
@Singleton
final class KeyRotationPublisher {
  private static final Duration PERIOD = Duration.ofSeconds(1);

  private final KubernetesClient client;
  private final ResourceCaches caches;
  private final SigningKeyManager key;

  KeyRotationPublisher(KubernetesClient client, ResourceCaches caches, SigningKeyManager key) {
    this.client = client;
    this.caches = caches;
    this.key = key;
  }

  void start(@Observes LeadershipAcquiredEvent leadership) {
    if (!key.rotationChain().successions().isEmpty()) {
      String chain = VersionedJson.write(key.rotationChain());
      leadership.repeat("key-handout", () -> publish(chain), Duration.ZERO, PERIOD);
    }
  }

  private void publish(String chain) {
    Stream<Node> nodes =
        caches
            .nodes()
            .list()
            .filter(
                node ->
                    node.getMetadata().getAnnotations().containsKey(NodeMetadataKeys.HOST_REPORT));
    AnnotationPatcher.setOnEach(client, nodes, KeyRotationChain.ANNOTATION, chain);
    key.publish();
  }
}
