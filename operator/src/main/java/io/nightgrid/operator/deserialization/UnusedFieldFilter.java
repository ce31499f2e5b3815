package io.nightgrid.operator.deserialization;

import com.fasterxml.jackson.annotation.JsonIgnoreProperties;
import com.fasterxml.jackson.databind.DeserializationFeature;
import com.fasterxml.jackson.databind.ObjectMapper;
import io.fabric8.kubernetes.api.model.NodeStatus;
import io.fabric8.kubernetes.api.model.ObjectMeta;
import io.quarkus.kubernetes.client.KubernetesClientObjectMapperCustomizer;
import jakarta.inject.Singleton;

/**
 * Skips unknown fields, and the bulky fields that the operator never reads, so that no cache holds
 * them. The API server keeps an object's managed fields when a write leaves them out, and the
 * operator never writes a Node's status.
 */
@Singleton
final class UnusedFieldFilter implements KubernetesClientObjectMapperCustomizer {
  @Override
  public void customize(ObjectMapper mapper) {
    // With a newer CRD installed, one unknown field would otherwise stop the watch on its kind.
    mapper.disable(DeserializationFeature.FAIL_ON_UNKNOWN_PROPERTIES);
    mapper.addMixIn(ObjectMeta.class, WithoutManagedFields.class);
    mapper.addMixIn(NodeStatus.class, WithoutImages.class);
  }

  @JsonIgnoreProperties("managedFields")
  private interface WithoutManagedFields {}

  @JsonIgnoreProperties("images")
  private interface WithoutImages {}
}
