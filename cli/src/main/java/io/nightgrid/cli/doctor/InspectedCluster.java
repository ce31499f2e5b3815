package io.nightgrid.cli.doctor;

import com.fasterxml.jackson.core.JsonProcessingException;
import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.ObjectMapper;
import io.nightgrid.cli.command.CommandException;
import io.nightgrid.cli.command.ExitCode;
import io.nightgrid.cli.shell.Kubectl;
import io.nightgrid.cli.shell.Trees;
import io.nightgrid.protocol.metadata.NodeMetadataKeys;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.stream.Collectors;

/**
 * What the checks read of a cluster.
 *
 * @param installed whether it serves Nightgrid's kinds
 */
record InspectedCluster(Kubectl kubectl, List<JsonNode> nodes, boolean installed) {
  static final String NIGHTGRID = "/apis/nightgrid.io/v1alpha1/";

  static InspectedCluster read(Kubectl kubectl) {
    List<JsonNode> nodes = list(kubectl, "/api/v1/nodes");
    JsonNode groups = Trees.read(kubectl.run("", "get", "--raw=/apis"));
    return new InspectedCluster(
        kubectl, nodes, groups.findValuesAsText("name").contains("nightgrid.io"));
  }

  /** Returns the items at a path of the API. */
  List<JsonNode> list(String path) {
    return list(kubectl, path);
  }

  private static List<JsonNode> list(Kubectl kubectl, String path) {
    return Trees.read(kubectl.run("", "get", "--raw=" + path)).path("items").valueStream().toList();
  }

  /** Returns them with their managed fields, which hold the API server's time of each write. */
  List<JsonNode> leases(String namespace) {
    String path = "--raw=/apis/coordination.k8s.io/v1/namespaces/%s/leases".formatted(namespace);
    try {
      JsonNode leases = new ObjectMapper().readTree(kubectl.run("", "get", path));
      return leases.path("items").valueStream().toList();
    } catch (JsonProcessingException e) {
      throw new CommandException(
          ExitCode.UNAVAILABLE, "kubectl printed something that is no JSON.", e);
    }
  }

  /** Returns the desktops, and the dedicated hosts that have an agent for a kubelet. */
  List<JsonNode> agents() {
    return nodes.stream()
        .filter(node -> node.at("/metadata/annotations").has(NodeMetadataKeys.HOST_REPORT))
        .toList();
  }

  /** Returns the chart's Deployment, in whatever namespace. */
  Optional<JsonNode> operator() {
    return list("/apis/apps/v1/deployments?fieldSelector=metadata.name%3Dnightgrid-operator")
        .stream()
        .findFirst();
  }

  static boolean isDesktop(JsonNode node) {
    return node.at("/metadata/labels")
        .path(NodeMetadataKeys.ROLE)
        .asText()
        .equals(NodeMetadataKeys.DESKTOP);
  }

  static String name(JsonNode object) {
    return object.at("/metadata/name").asText();
  }

  static Map<String, String> texts(JsonNode map) {
    return map.propertyStream()
        .collect(Collectors.toMap(Map.Entry::getKey, entry -> entry.getValue().asText()));
  }
}
