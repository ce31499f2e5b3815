package io.nightgrid.cli.inventory;

import com.fasterxml.jackson.databind.JsonNode;
import io.nightgrid.protocol.metadata.NodeMetadataKeys;
import io.nightgrid.protocol.report.HostReport;
import io.nightgrid.protocol.wire.WireFormatException;
import io.nightgrid.scheduler.model.plan.DesktopState;
import io.nightgrid.scheduler.model.site.CordonMarker;
import java.util.Optional;
import java.util.regex.Matcher;
import java.util.regex.Pattern;

/** A Node as the API server sent it. A host writes much of it, so nothing is taken on trust. */
public record NodeView(JsonNode json) {
  private static final Pattern CORES = Pattern.compile("(\\d{1,9})(m?)");

  public String name() {
    return json.at("/metadata/name").asText();
  }

  public boolean isDesktop() {
    return labels().path(NodeMetadataKeys.ROLE).asText().equals(NodeMetadataKeys.DESKTOP);
  }

  /** Returns the name of a desktop's pool, or nothing. */
  public String pool() {
    return labels().path(NodeMetadataKeys.POOL).asText();
  }

  public int cores() {
    Matcher amount = CORES.matcher(json.at("/status/allocatable/cpu").asText());
    return amount.matches()
        ? Integer.parseInt(amount.group(1)) / (amount.group(2).isEmpty() ? 1 : 1000)
        : 0;
  }

  public Optional<HostReport> report() {
    try {
      return Optional.of(
          HostReport.parse(
              json.at("/metadata/annotations").path(NodeMetadataKeys.HOST_REPORT).asText()));
    } catch (WireFormatException noAgent) {
      return Optional.empty();
    }
  }

  /** Returns whether a dedicated host takes new jobs. */
  public boolean takesJobs() {
    return ready()
        && !cordoned()
        && !labels().has(NodeMetadataKeys.HOLD)
        && unavailableReason().isEmpty();
  }

  /** Returns a desktop's state as its Node shows it, which may trail the operator's view. */
  public DesktopState state(boolean poolIsLending, boolean hasJob) {
    if (cordoned() && labels().has(CordonMarker.LABEL)) {
      return DesktopState.CORDONED;
    }
    if (!ready()) {
      return DesktopState.LOST;
    }
    if (labels().has(NodeMetadataKeys.HOLD)) {
      return DesktopState.HELD;
    }
    if (!unavailableReason().isEmpty()) {
      return DesktopState.UNAVAILABLE;
    }
    if (hasJob) {
      return DesktopState.BUSY;
    }
    if (!poolIsLending) {
      return DesktopState.CLOSED;
    }
    return cordoned() ? DesktopState.SPARE : DesktopState.IDLE;
  }

  /** Returns why the host's agent or a desktop's taint keeps jobs off, or nothing. */
  public String unavailableReason() {
    if (isDesktop() && tainted()) {
      return "Tainted";
    }
    if (availability().isMissingNode()) {
      return isDesktop() ? "NoAgent" : "";
    }
    return availability().path("status").asText().equals("True")
        ? ""
        : availability().path("reason").asText("Unknown");
  }

  /** Returns the agent's own words about the host. */
  public String message() {
    return availability().path("message").asText();
  }

  private boolean tainted() {
    for (JsonNode taint : json.at("/spec/taints")) {
      String key = taint.path("key").asText();
      if (!taint.path("effect").asText().equals("PreferNoSchedule")
          && !key.equals(NodeMetadataKeys.AGENT_TAINT)
          && !key.startsWith("node.kubernetes.io/")) {
        return true;
      }
    }
    return false;
  }

  private JsonNode availability() {
    return ConditionLookup.of(json, NodeMetadataKeys.AVAILABLE);
  }

  private boolean ready() {
    return ConditionLookup.of(json, "Ready").path("status").asText("True").equals("True");
  }

  private boolean cordoned() {
    return json.at("/spec/unschedulable").asBoolean();
  }

  private JsonNode labels() {
    return json.at("/metadata/labels");
  }
}
