package io.nightgrid.e2e.scenarios;

import io.nightgrid.e2e.cluster.LocalKubectl;
import io.nightgrid.e2e.cluster.YamlDocument;
import io.nightgrid.e2e.process.Poller;

/**
 * Counts one user's requests where the API server does: by giving them flow schemas of their own.
 * That shows writes that change nothing, too.
 */
final class ApiRequestCounter implements AutoCloseable {
  private final LocalKubectl kubectl;

  ApiRequestCounter(LocalKubectl kubectl, String user) {
    this.kubectl = kubectl;
    schema("counted-leases", 100, user, "leases");
    schema("counted-others", 101, user, "*");
  }

  long others() {
    return count("counted-others");
  }

  void awaitRenewals(int more) {
    long goal = count("counted-leases") + more;
    Poller.until("the Lease has been renewed", () -> count("counted-leases") >= goal);
  }

  @Override
  public void close() {
    kubectl.run("delete", "flowschemas", "counted-leases", "counted-others");
  }

  private long count(String schema) {
    String name = "apiserver_flowcontrol_dispatched_requests_total{flow_schema=\"" + schema + "\"";
    return kubectl
        .run("get", "--raw=/metrics")
        .lines()
        .filter(line -> line.startsWith(name))
        .mapToLong(line -> Long.parseLong(line.substring(line.lastIndexOf(' ') + 1)))
        .sum();
  }

  private void schema(String name, int precedence, String user, String resource) {
    kubectl.apply(
        YamlDocument.parse(
            """
            apiVersion: flowcontrol.apiserver.k8s.io/v1
            kind: FlowSchema
            metadata: {name: %s}
            spec:
              matchingPrecedence: %d
              priorityLevelConfiguration: {name: node-high}
              rules:
                - subjects: [{kind: User, user: {name: "%s"}}]
                  resourceRules:
                    - {verbs: ["*"], apiGroups: ["*"], resources: ["%s"], namespaces: ["*"], clusterScope: true}
            """
                .formatted(name, precedence, user, resource)));
  }
}
