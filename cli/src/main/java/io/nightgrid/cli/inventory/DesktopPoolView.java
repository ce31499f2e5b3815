package io.nightgrid.cli.inventory;

import com.fasterxml.jackson.databind.JsonNode;
import java.time.Instant;
import java.util.List;
import java.util.Optional;

/** A DesktopPool as the API server sent it. */
public record DesktopPoolView(JsonNode json) {
  public String name() {
    return json.at("/metadata/name").asText();
  }

  public String window() {
    return json.at("/spec/timeWindowName").asText();
  }

  /** Returns the most desktops that it lends at once. */
  public int size() {
    return json.at("/spec/size/max").asInt(Integer.MAX_VALUE);
  }

  /** Returns WindowOpen, WindowClosed, Paused or NoWindow; or nothing, before its first status. */
  public String state() {
    return ConditionLookup.of(json, "Lending").path("reason").asText();
  }

  public boolean lending() {
    return ConditionLookup.of(json, "Lending").path("status").asText().equals("True");
  }

  /** Returns when its window next closes if it is lending, or opens if that is all it waits for. */
  public Optional<Instant> nextChange(List<JsonNode> windows) {
    String edge = lending() ? "/status/nextClosing" : "/status/nextOpening";
    return windows.stream()
        .filter(window -> lending() || state().equals("WindowClosed"))
        .filter(window -> window.at("/metadata/name").asText().equals(window()))
        .map(window -> window.at(edge))
        .filter(JsonNode::isTextual)
        .map(time -> Instant.parse(time.asText()))
        .findFirst();
  }
}
