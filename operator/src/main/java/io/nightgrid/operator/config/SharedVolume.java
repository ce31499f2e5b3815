package io.nightgrid.operator.config;

import com.fasterxml.jackson.core.JsonProcessingException;
import com.fasterxml.jackson.databind.ObjectMapper;
import io.fabric8.kubernetes.api.model.Volume;
import java.util.List;
import org.jspecify.annotations.Nullable;

/**
 * A file system that is mounted into containers at the path that it has on desktops.
 *
 * @param namespaces those whose jobs get it; null for all
 * @param source a volume without a name
 */
public record SharedVolume(
    String mountPath, boolean readOnly, @Nullable List<String> namespaces, Volume source) {

  public SharedVolume {
    if (mountPath == null || !mountPath.matches("(/[^/]+)+/?")) {
      throw new IllegalArgumentException("mountPath must be an absolute path, such as /proj");
    }
    // Kubernetes would drop a source that it doesn't know, and mount an empty folder.
    if (source == null
        || source.equals(new Volume())
        || !source.getAdditionalProperties().isEmpty()) {
      throw new IllegalArgumentException(
          "the source of %s must be a kind of volume, such as persistentVolumeClaim"
              .formatted(mountPath));
    }
  }

  static List<SharedVolume> parse(String json) {
    try {
      return List.of(new ObjectMapper().readValue(json, SharedVolume[].class));
    } catch (JsonProcessingException e) {
      throw new IllegalArgumentException(
          "The shared volumes can't be read. Correct containers.volumes: " + e.getOriginalMessage(),
          e);
    }
  }

  boolean servesJobsIn(String namespace) {
    return namespaces == null || namespaces.contains(namespace);
  }

  boolean holds(String folder) {
    // A doubled slash or a "." doesn't change where a path leads.
    String path = (folder + "/").replaceAll("/\\.?(?=/)", "");
    return path.startsWith(mountPath.endsWith("/") ? mountPath : mountPath + "/");
  }
}
