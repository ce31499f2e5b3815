package io.nightgrid.cli.doctor;

import com.fasterxml.jackson.core.io.NumberInput;
import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.node.ArrayNode;
import com.fasterxml.jackson.databind.node.ObjectNode;
import io.nightgrid.kubectl.ApiJson;
import io.nightgrid.kubectl.ObjectMetadata;
import io.nightgrid.protocol.metadata.NodeMetadataKeys;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import org.jspecify.annotations.Nullable;

/** Finds the DaemonSets that would put pods on agents, where they stay Pending for good. */
final class DaemonSetCheck {
  private static final String REQUIRED =
      "/spec/template/spec/affinity/nodeAffinity/requiredDuringSchedulingIgnoredDuringExecution";

  /** What every desktop will look like, for a cluster that has none yet. */
  private static final Host ANY_DESKTOP =
      new Host(
          "",
          Map.ofEntries(
              Map.entry(NodeMetadataKeys.ROLE, NodeMetadataKeys.DESKTOP),
              Map.entry(NodeMetadataKeys.AGENT_TAINT, "true"),
              Map.entry("kubernetes.io/os", "linux"),
              Map.entry("kubernetes.io/arch", "amd64")));

  record Host(String name, Map<String, String> labels) {}

  private DaemonSetCheck() {}

  static List<DoctorFinding> check(InspectedCluster cluster) {
    var hosts = new ArrayList<>(List.of(ANY_DESKTOP));
    cluster.agents().forEach(node -> hosts.add(new Host(node.name(), node.metadata().labels())));
    return ApiJson.items(cluster.kubectl().getRaw("/apis/apps/v1/daemonsets"))
        .filter(set -> targetsAny(set, hosts))
        .map(DaemonSetCheck::finding)
        .toList();
  }

  /** Decides as the DaemonSet controller does, which ignores a cordon. */
  private static boolean targetsAny(JsonNode set, List<Host> hosts) {
    PodSpec pod = ApiJson.bind(set.at("/spec/template/spec"), PodSpec.class);
    List<Term> terms = ApiJson.bind(set.at(REQUIRED), NodeSelector.class).nodeSelectorTerms();
    return pod.tolerations().stream().anyMatch(DaemonSetCheck::toleratesAgents)
        && hosts.stream()
            .filter(host -> host.labels().entrySet().containsAll(pod.nodeSelector().entrySet()))
            .anyMatch(
                host -> terms == null || terms.stream().anyMatch(term -> matches(term, host)));
  }

  private static boolean toleratesAgents(Toleration toleration) {
    return List.of("", NodeMetadataKeys.AGENT_TAINT).contains(toleration.key())
        && List.of("", "NoSchedule").contains(toleration.effect())
        && toleration.value().isEmpty();
  }

  private static boolean matches(Term term, Host host) {
    Map<String, String> fields = Map.of("metadata.name", host.name());
    return !(term.matchExpressions().isEmpty() && term.matchFields().isEmpty())
        && term.matchExpressions().stream().allMatch(each -> holds(each, host.labels()))
        && term.matchFields().stream().allMatch(each -> holds(each, fields));
  }

  private static boolean holds(Requirement requirement, Map<String, String> facts) {
    String value = facts.get(requirement.key());
    List<String> values = requirement.values();
    boolean listed = value != null && values.contains(value);
    long bound = values.isEmpty() ? 0 : NumberInput.parseAsLong(values.get(0), 0);
    return switch (requirement.operator()) {
      case "In" -> listed;
      case "NotIn" -> !listed;
      case "Exists" -> value != null;
      case "DoesNotExist" -> value == null;
      case "Gt" -> value != null && isNumber(value) && Long.parseLong(value) > bound;
      case "Lt" -> value != null && isNumber(value) && Long.parseLong(value) < bound;
      default -> false;
    };
  }

  private static boolean isNumber(String text) {
    return text.matches("[0-9]{1,18}");
  }

  private static DoctorFinding finding(JsonNode set) {
    ObjectMetadata metadata = ObjectMetadata.of(set);
    String name = metadata.name();
    String namespace = metadata.namespace();
    String patch = patch(set).toString().replace("'", "'\\''");
    return DoctorFinding.problem(
            "DaemonSet %s/%s targets desktops. Its pods stay Pending there, and stall its rollouts."
                .formatted(namespace, name),
            "Keep it off them, here and in its source. This restarts its pods, as any change to it does:")
        .withCommand(
            "patch daemonset %s -n %s --type merge -p '%s'".formatted(name, namespace, patch));
  }

  /** A node need match only one term, so each gets the exclusion. An empty one matches none. */
  private static JsonNode patch(JsonNode set) {
    ObjectNode patch = ApiJson.object();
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

  record PodSpec(List<Toleration> tolerations, Map<String, String> nodeSelector) {}

  record Toleration(String key, String value, String effect) {}

  record NodeSelector(@Nullable List<Term> nodeSelectorTerms) {}

  record Term(List<Requirement> matchExpressions, List<Requirement> matchFields) {}

  record Requirement(String key, String operator, List<String> values) {}
}
