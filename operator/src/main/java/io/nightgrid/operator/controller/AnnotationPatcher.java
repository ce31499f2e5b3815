package io.nightgrid.operator.controller;

import com.fasterxml.jackson.databind.node.JsonNodeFactory;
import com.fasterxml.jackson.databind.node.ObjectNode;
import io.fabric8.kubernetes.api.model.HasMetadata;
import io.fabric8.kubernetes.client.KubernetesClient;
import io.fabric8.kubernetes.client.KubernetesClientException;
import java.util.List;
import java.util.Map;
import java.util.stream.Stream;
import org.jboss.logging.Logger;

/** Patches single annotations, regardless of other changes to the object since it was read. */
public final class AnnotationPatcher {
  private static final Logger LOG = Logger.getLogger(AnnotationPatcher.class);

  private AnnotationPatcher() {}

  /** Gives the annotation to each object that lacks it. A failure on one holds up no other. */
  public static void setOnEach(
      KubernetesClient client, Stream<? extends HasMetadata> objects, String key, String value) {
    for (HasMetadata object : objects.toList()) {
      try {
        if (!value.equals(object.getMetadata().getAnnotations().get(key))) {
          patch(client, object, Map.of(key, value), List.of());
        }
      } catch (KubernetesClientException e) {
        LOG.warnf(
            "%s %s has not got the annotation %s yet: %s",
            object.getKind(), object.getMetadata().getName(), key, e.getMessage());
      }
    }
  }

  /** Sets some annotations and removes others. An object that has been deleted is ignored. */
  public static void patch(
      KubernetesClient client, HasMetadata object, Map<String, String> set, List<String> remove) {
    ObjectNode patch = JsonNodeFactory.instance.objectNode();
    ObjectNode annotations = patch.putObject("metadata").putObject("annotations");
    set.forEach(annotations::put);
    remove.forEach(annotations::putNull);
    OptimisticWriter.mergePatch(client, object, patch.toString());
  }
}
