package io.nightgrid.cli.enroll;

import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.node.ObjectNode;
import io.nightgrid.cli.command.CommandException;
import io.nightgrid.kubectl.ApiJson;
import io.nightgrid.kubectl.Kubectl;
import io.nightgrid.kubectl.ObjectMetadata;
import io.nightgrid.protocol.enrollment.CidrRange;
import io.nightgrid.protocol.enrollment.EnrollmentScope;
import io.nightgrid.protocol.metadata.NodeMetadataKeys;
import java.net.URI;
import java.util.ArrayList;
import java.util.List;

/** Refuses an enrollment with which a desktop could pass for something else in the cluster. */
record EnrollmentSafetyCheck(Kubectl kubectl, EnrollmentScope scope) {
  void check(URI server) {
    checkNamesCoverNoServer();
    checkNetworksExcludeApiServer(server);
    checkNoAutoApproval();
  }

  private void checkNamesCoverNoServer() {
    String others = "--selector=%s!=%s".formatted(NodeMetadataKeys.ROLE, NodeMetadataKeys.DESKTOP);
    for (ObjectMetadata node : ObjectMetadata.ofItems(kubectl.json("", "get", "nodes", others))) {
      if (scope.covers(node.name())) {
        throw CommandException.refused(
            "--names covers node %s, which is no desktop. Give names that only desktops have."
                .formatted(node.name()));
      }
    }
  }

  /** A serving certificate comes from the authority that every client of the API server trusts. */
  private void checkNetworksExcludeApiServer(URI server) {
    var addresses = new ArrayList<>(List.of(server.getHost().replaceAll("[\\[\\]]", "")));
    String label = "--selector=kubernetes.io/service-name=kubernetes";
    JsonNode slices = kubectl.json("", "get", "endpointslices", "--namespace=default", label);
    for (EndpointSlice slice : ApiJson.bindItems(slices, EndpointSlice.class)) {
      slice.endpoints().forEach(endpoint -> addresses.addAll(endpoint.addresses()));
    }
    JsonNode service =
        kubectl.json(
            "", "get", "service", "kubernetes", "--namespace=default", "--ignore-not-found");
    addresses.addAll(ApiJson.bind(service.path("spec"), ServiceSpec.class).clusterIPs());
    for (String address : addresses) {
      if (CidrRange.parseAddress(address).filter(scope::covers).isPresent()) {
        throw CommandException.refused(
            "--network holds %s, an address of the API server, which a desktop could then impersonate. Give narrower ranges."
                .formatted(address));
      }
    }
  }

  /** Makes the same review as Kubernetes' own approver, which would grant any node's name. */
  private void checkNoAutoApproval() {
    ObjectNode review = ApiJson.object();
    review.put("apiVersion", "authorization.k8s.io/v1").put("kind", "SubjectAccessReview");
    ObjectNode spec = review.putObject("spec").put("user", scope.user());
    spec.putArray("groups")
        .add("system:authenticated")
        .add("system:bootstrappers")
        .add(EnrollmentScope.GROUP);
    spec.putObject("resourceAttributes")
        .put("verb", "create")
        .put("group", "certificates.k8s.io")
        .put("resource", "certificatesigningrequests")
        .put("subresource", "nodeclient");
    JsonNode answer = kubectl.json(review.toString(), "create", "--filename=-");
    ReviewStatus status = ApiJson.bind(answer.path("status"), ReviewStatus.class);
    if (status.allowed()) {
      throw CommandException.refused(
          "This cluster gives the holder of any bootstrap token any node's name (%s). Narrow that binding to the servers' own group."
              .formatted(status.reason()));
    }
  }

  record EndpointSlice(List<Endpoint> endpoints) {}

  record Endpoint(List<String> addresses) {}

  record ServiceSpec(List<String> clusterIPs) {}

  record ReviewStatus(boolean allowed, String reason) {}
}
