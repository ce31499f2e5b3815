package io.nightgrid.cli.doctor;

import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.node.ArrayNode;
import com.fasterxml.jackson.databind.node.JsonNodeFactory;
import com.fasterxml.jackson.databind.node.ObjectNode;
import io.nightgrid.protocol.metadata.NodeMetadataKeys;
import java.util.List;
import java.util.Map;
import java.util.stream.Stream;

/** Finds the DaemonSets that would put pods on agents, where they stay Pending for good. */
final class DaemonSetCheck {
  private static final String REQUIRED =
      "/spec/template/spec/affinity/nodeAffinity/requiredDuringSchedulingIgnoredDuringExecution";

  /** What every desktop will look like, for a cluster that has none yet. */
  private static final Host ANY_DESKTOP =
      new Host(
          "",
          Map.of(
              NodeMetadataKeys.ROLE,
              NodeMetadataKeys.DESKTOP,
              NodeMetadataKeys.AGENT_TAINT,
              "true",
              "kubernetes.io/os",
              "linux",
              "kubernetes.io/arch",
              "amd64"));

  record Host(String name, Map<String, String> labels) {}

  private DaemonSetCheck() {}

  static List<DoctorFinding> check(InspectedCluster cluster) {
    List<Host> hosts =
        Stream.concat(
                Stream.of(ANY_DESKTOP),
                cluster.agents().stream()
                    .map(
                        node ->
                            new Host(
                                InspectedCluster.name(node),
                                InspectedCluster.texts(node.at("/metadata/labels")))))
            .toList();
    return cluster.list("/apis/apps/v1/daemonsets").stream()
        .filter(set -> hosts.stream().anyMatch(host -> targets(set, host)))
        .map(DaemonSetCheck::finding)
        .toList();
  }

  /** As the DaemonSet controller decides it. A cordon doesn't keep it off. */
  static boolean targets(JsonNode set, Host host) {
    JsonNode pod = set.at("/spec/template/spec");
    JsonNode terms = set.at(REQUIRED + "/nodeSelectorTerms");
    return pod.path("tolerations").valueStream().anyMatch(DaemonSetCheck::toleratesAgents)
        && host.labels()
            .entrySet()
            .containsAll(InspectedCluster.texts(pod.path("nodeSelector")).entrySet())
        && (terms.isMissingNode() || terms.valueStream().anyMatch(term -> matches(term, host)));
  }

  private static boolean toleratesAgents(JsonNode toleration) {
    return List.of("", NodeMetadataKeys.AGENT_TAINT).contains(toleration.path("key").asText())
        && List.of("", "NoSchedule").contains(toleration.path("effect").asText())
        && toleration.path("value").asText().isEmpty();
  }

  private static boolean matches(JsonNode term, Host host) {
    Map<String, String> fields = Map.of("metadata.name", host.name());
    return !term.isEmpty()
        && term.path("matchExpressions").valueStream().allMatch(each -> holds(each, host.labels()))
        && term.path("matchFields").valueStream().allMatch(each -> holds(each, fields));
  }

  private static boolean holds(JsonNode requirement, Map<String, String> facts) {
    String value = facts.get(requirement.path("key").asText());
    JsonNode values = requirement.path("values");
    boolean listed = values.valueStream().anyMatch(each -> each.asText().equals(value));
    return switch (requirement.path("operator").asText()) {
      case "In" -> listed;
      case "NotIn" -> !listed;
      case "Exists" -> value != null;
      case "DoesNotExist" -> value == null;
      case "Gt" ->
          value != null && isNumber(value) && Long.parseLong(value) > values.path(0).asLong();
      case "Lt" ->
          value != null && isNumber(value) && Long.parseLong(value) < values.path(0).asLong();
      default -> false;
    };
  }

  private static boolean isNumber(String text) {
    return text.matches("[0-9]{1,18}");
  }

  private static DoctorFinding finding(JsonNode set) {
    String namespace = set.at("/metadata/namespace").asText();
    return DoctorFinding.problem(
            "DaemonSet %s/%s targets desktops. Its pods stay Pending there, and stall its rollouts."
                .formatted(namespace, InspectedCluster.name(set)),
            "Keep it off them, here and in its source. This restarts its pods, as any change to it does:")
        .withCommand(
            "patch daemonset %s -n %s --type merge -p '%s'"
                .formatted(
                    InspectedCluster.name(set),
                    namespace,
                    patch(set).toString().replace("'", "'\\''")));
  }

  /** A node need match only one term, so each gets the exclusion. An empty one matches none. */
  static JsonNode patch(JsonNode set) {
    ObjectNode patch = JsonNodeFactory.instance.objectNode();
    ArrayNode terms = patch.withObject(REQUIRED).putArray("nodeSelectorTerms");
    JsonNode old = set.at(REQUIRED + "/nodeSelectorTerms");
    if (old.isMissingNode()) {
      terms.addObject();
    }
    old.valueStream().filter(term -> !term.isEmpty()).forEach(term -> terms.add(term.deepCopy()));
    for (JsonNode term : terms) {
      term.withArrayProperty("matchExpressions")
          .addObject()
          .put("key", NodeMetadataKeys.AGENT_TAINT)
          .put("operator", "DoesNotExist");
    }
    return patch;
  }
}
