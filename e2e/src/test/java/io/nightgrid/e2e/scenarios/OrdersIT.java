package io.nightgrid.e2e.scenarios;

import static org.assertj.core.api.Assertions.assertThat;

import io.fabric8.kubernetes.api.model.Pod;
import io.fabric8.kubernetes.api.model.PodStatus;
import io.nightgrid.e2e.cluster.LocalCluster;
import io.nightgrid.e2e.cluster.YamlDocument;
import io.nightgrid.e2e.fixtures.EnrolledHost;
import io.nightgrid.e2e.fixtures.EnrollmentTestPool;
import io.nightgrid.e2e.fixtures.ExampleSite;
import io.nightgrid.e2e.process.CheckoutPaths;
import io.nightgrid.e2e.process.Poller;
import io.nightgrid.protocol.signing.OrderSigningKeys;
import java.nio.file.Path;
import java.time.Instant;
import java.util.List;
import java.util.Map;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.extension.ExtendWith;

@ExtendWith(SharedSiteExtension.class)
@Tag("core")
class OrdersIT {
  private static final String NODE = "lab-orders";

  private LocalCluster cluster;
  private SignedPodFactory forger;
  private String startId;

  @Test
  void agentWithAReadyKubeconfigRunsOnlyTheOrderThatVerifiesAndThenRests(ExampleSite site)
      throws Exception {
    cluster = site.cluster();
    try (var lab = new EnrollmentTestPool(site, "orders")) {
      forger = new SignedPodFactory(cluster, lab.folder());
      Path kubeconfig =
          cluster.controlPlane().kubeconfigFor(NODE, "O=system:nodes,CN=system:node:" + NODE);
      EnrolledHost host =
          lab.start(
              NODE,
              CheckoutPaths.command("nightgrid-agent"),
              Map.of(
                  "/kubeconfig",
                  kubeconfig.toString(),
                  "/orderKeys",
                  List.of(forger.key(OrderSigningKeys.PUBLIC_ENTRY)),
                  "/launcher",
                  forger.launcher()));
      startId = host.awaitNewStart();
      forger.letFinish();

      ordersThatDoNotVerifyAreRefused();
      assertThat(forger.starts()).isZero();
      goodOrderRunsOnce();
      daemonSetStaysPendingWhileTheAgentOnlyRenewsItsLease();
      assertThat(forger.starts()).isOne();
    }
  }

  private void ordersThatDoNotVerifyAreRefused() throws Exception {
    String signature = forger.sign(order("ungranted")).split("\\.")[1];
    String asAnother = forger.sign(order("ungranted").with("/job/user", 54_321)).split("\\.")[0];
    String otherProgram =
        forger.sign(order("altered").with("/solver/executable", "/bin/sh")).split("\\.")[0];

    assertRefused("hand-made", "", "Pending", "no run order");
    assertRefused("ungranted", asAnother + "." + signature, "Pending", "changed afterwards");
    assertRefused(
        "altered",
        otherProgram + "." + forger.sign(order("altered")).split("\\.")[1],
        "Pending",
        "changed afterwards");
    assertRefused("copy", forger.sign(order("original")), "Pending", "another pod or node");
    assertRefused(
        "elsewhere",
        forger.sign(order("elsewhere").with("/target/node", "ws-1")),
        "Pending",
        "another pod or node");
    assertRefused(
        "expired",
        forger.sign(order("expired").with("/startBy", Instant.now().minusSeconds(1).toString())),
        "Failed",
        "expired");
    assertRefused(
        "old",
        forger.sign(order("old").with("/target/agentStartId", "before")),
        "Failed",
        "started again");
    assertRefused("root", forger.sign(order("root").with("/job/user", 0)), "Failed", "user 0");
  }

  private void goodOrderRunsOnce() throws Exception {
    String good = forger.sign(order("good"));
    forger.create("good", NODE, good);
    assertThat(
            forger
                .await("good", status -> status.getPhase().matches("Succeeded|Failed"))
                .getPhase())
        .isEqualTo("Succeeded");
    assertThat(cluster.kubectl().run("logs", "good", "--namespace=default")).endsWith("last");

    cluster.kubectl().run("delete", "pod", "good", "--namespace=default");
    assertRefused("good", good, "Failed", "run before");
  }

  private void daemonSetStaysPendingWhileTheAgentOnlyRenewsItsLease() {
    cluster
        .kubectl()
        .apply(
            YamlDocument.parse(
                """
                apiVersion: apps/v1
                kind: DaemonSet
                metadata: {name: shipper, namespace: default}
                spec:
                  selector: {matchLabels: {app: shipper}}
                  template:
                    metadata: {labels: {app: shipper}}
                    spec:
                      nodeSelector: {site: lab}
                      tolerations: [{operator: Exists}]
                      containers: [{name: shipper, image: none}]
                """));
    try (var requests = new ApiRequestCounter(cluster.kubectl(), "system:node:" + NODE)) {
      Pod first =
          Poller.forValue(
              "the agent has judged the DaemonSet's pod",
              () ->
                  shippers().stream()
                      .filter(pod -> "NoValidOrder".equals(pod.getStatus().getReason()))
                      .findFirst());
      requests.awaitRenewals(2);
      long before = requests.others();

      requests.awaitRenewals(5);

      assertThat(requests.others()).as("requests other than for the Lease").isEqualTo(before);
      assertThat(shippers()).containsExactly(first);
      assertThat(first.getStatus().getPhase()).isEqualTo("Pending");

      cluster.kubectl().run("delete", "daemonset", "shipper", "--namespace=default");
      Poller.until("the agent has finished the pod's deletion", () -> shippers().isEmpty());
      assertThat(requests.others()).isGreaterThan(before);
    } finally {
      cluster.client().apps().daemonSets().inNamespace(SignedPodFactory.NAMESPACE).delete();
    }
  }

  private List<Pod> shippers() {
    return cluster
        .client()
        .pods()
        .inNamespace(SignedPodFactory.NAMESPACE)
        .withLabel("app", "shipper")
        .list()
        .getItems();
  }

  private YamlDocument order(String pod) {
    return forger.order(pod, NODE, startId);
  }

  private void assertRefused(String pod, String order, String phase, String words) {
    forger.create(pod, NODE, order);
    PodStatus status =
        forger.await(pod, each -> each.getReason() != null || each.getStartTime() != null);
    assertThat(status.getPhase()).as(pod).isEqualTo(phase);
    assertThat(status.getMessage()).as(pod).contains(words);
    forger.pod(pod).delete();
    Poller.until("the agent has finished the deletion", () -> forger.pod(pod).get() == null);
  }
}
