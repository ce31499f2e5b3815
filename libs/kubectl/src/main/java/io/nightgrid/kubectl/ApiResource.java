package io.nightgrid.kubectl;

import com.fasterxml.jackson.databind.JsonNode;

/**
 * One of Nightgrid's resources. {@link ApiKind} makes it.
 *
 * @param status has no field set if the resource has no status yet
 * @param json what the server sent, with the fields that this release doesn't know
 */
public record ApiResource<S, T>(ObjectMetadata metadata, S spec, T status, JsonNode json) {
  public String name() {
    return metadata.name();
  }
}
