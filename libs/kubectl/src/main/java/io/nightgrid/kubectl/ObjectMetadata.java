package io.nightgrid.kubectl;

import com.fasterxml.jackson.databind.JsonNode;
import java.util.List;
import java.util.Map;

/** The fields of a Kubernetes object's {@code metadata} that are read. Absent ones are empty. */
public record ObjectMetadata(
    String name,
    String namespace,
    String uid,
    long generation,
    String creationTimestamp,
    Map<String, String> labels,
    Map<String, String> annotations) {

  /** Binds the metadata of any object. All of it is empty if the object is a missing node. */
  public static ObjectMetadata of(JsonNode object) {
    return ApiJson.bind(object.path("metadata"), ObjectMetadata.class);
  }

  /** Binds the metadata of each item of a Kubernetes list. */
  public static List<ObjectMetadata> ofItems(JsonNode list) {
    return ApiJson.items(list).map(ObjectMetadata::of).toList();
  }

  /** Returns the label's value, which is empty if the object lacks the label. */
  public String label(String key) {
    return labels.getOrDefault(key, "");
  }
}
