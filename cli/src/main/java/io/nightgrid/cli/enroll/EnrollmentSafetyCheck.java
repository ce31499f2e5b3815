package io.nightgrid.cli.enroll;

import com.fasterxml.jackson.databind.JsonNode;
import io.nightgrid.cli.command.CommandException;
import io.nightgrid.cli.command.ExitCode;
import io.nightgrid.cli.shell.Kubectl;
import io.nightgrid.protocol.enrollment.CidrRange;
import io.nightgrid.protocol.enrollment.EnrollmentScope;
import io.nightgrid.protocol.metadata.NodeMetadataKeys;
import io.nightgrid.protocol.wire.VersionedJson;
import java.net.URI;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;

/** Refuses an enrolment with which a desktop could pass for something else in the cluster. */
record EnrollmentSafetyCheck(Kubectl kubectl, EnrollmentScope enrolment) {
  void check(URI server) {
    checkNamesCoverNoServer();
    checkNetworksExcludeApiServer(server);
    checkNoAutoApproval();
  }

  private void checkNamesCoverNoServer() {
    String others = "--selector=%s!=%s".formatted(NodeMetadataKeys.ROLE, NodeMetadataKeys.DESKTOP);
    for (JsonNode node : kubectl.json("", "get", "nodes", others).path("items")) {
      String name = node.at("/metadata/name").asText();
      if (enrolment.covers(name)) {
        throw refuse(
            "--names covers node %s, which is no desktop. Give names that only desktops have."
                .formatted(name));
      }
    }
  }

  /** A serving certificate comes from the authority that every client of the API server trusts. */
  private void checkNetworksExcludeApiServer(URI server) {
    var addresses = new ArrayList<>(List.of(server.getHost().replaceAll("[\\[\\]]", "")));
    String label = "--selector=kubernetes.io/service-name=kubernetes";
    for (JsonNode list :
        kubectl
            .json("", "get", "endpointslices", "--namespace=default", label)
            .findValues("addresses")) {
      list.forEach(address -> addresses.add(address.asText()));
    }
    kubectl
        .json("", "get", "service", "kubernetes", "--namespace=default", "--ignore-not-found")
        .at("/spec/clusterIPs")
        .forEach(address -> addresses.add(address.asText()));
    for (String address : addresses) {
      if (CidrRange.parseAddress(address).filter(enrolment::covers).isPresent()) {
        throw refuse(
            "--network holds %s, an address of the API server, which a desktop could then impersonate. Give narrower ranges."
                .formatted(address));
      }
    }
  }

  /** This is the question that Kubernetes' own approver asks, and it grants any node's name. */
  private void checkNoAutoApproval() {
    var review =
        Map.of(
            "apiVersion", "authorization.k8s.io/v1",
            "kind", "SubjectAccessReview",
            "spec",
                Map.of(
                    "user", enrolment.user(),
                    "groups",
                        List.of(
                            "system:authenticated", "system:bootstrappers", EnrollmentScope.GROUP),
                    "resourceAttributes",
                        Map.of(
                            "verb",
                            "create",
                            "group",
                            "certificates.k8s.io",
                            "resource",
                            "certificatesigningrequests",
                            "subresource",
                            "nodeclient")));
    JsonNode status =
        kubectl.json(VersionedJson.write(review), "create", "--filename=-").path("status");
    if (status.path("allowed").asBoolean()) {
      throw refuse(
          "This cluster gives the holder of any bootstrap token any node's name (%s). Narrow that binding to the servers' own group."
              .formatted(status.path("reason").asText()));
    }
  }

  private static CommandException refuse(String message) {
    return new CommandException(ExitCode.REFUSED, message);
  }
}
