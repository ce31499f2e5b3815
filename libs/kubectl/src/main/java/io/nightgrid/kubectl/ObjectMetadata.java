package io.nightgrid.kubectl;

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

  /** Returns the label's value, which is empty if the object lacks the label. */
  public String label(String key) {
    return labels.getOrDefault(key, "");
  }
}
