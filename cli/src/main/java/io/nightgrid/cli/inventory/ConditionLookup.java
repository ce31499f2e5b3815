package io.nightgrid.cli.inventory;

import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.node.MissingNode;

/** Finds a resource's conditions. */
final class ConditionLookup {
  private ConditionLookup() {}

  /** Returns a missing node if the resource has no condition of that type. */
  static JsonNode of(JsonNode resource, String type) {
    for (JsonNode condition : resource.at("/status/conditions")) {
      if (condition.path("type").asText().equals(type)) {
        return condition;
      }
    }
    return MissingNode.getInstance();
  }
}
