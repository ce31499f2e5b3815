package io.nightgrid.operator.controller;

import com.fasterxml.jackson.databind.node.JsonNodeFactory;
import com.fasterxml.jackson.databind.node.ObjectNode;
import io.fabric8.kubernetes.api.model.HasMetadata;
import io.fabric8.kubernetes.client.KubernetesClient;
import java.util.List;
import java.util.Map;

/** Patches single annotations, regardless of other changes to the object since it was read. */
public final class AnnotationPatcher {
  private AnnotationPatcher() {}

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
