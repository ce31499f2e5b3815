package io.nightgrid.e2e.scenarios;

import static org.assertj.core.api.Assertions.assertThat;

import io.nightgrid.api.v1alpha1.DynaJobStatus;
import io.nightgrid.api.v1alpha1.PastAttempt;
import io.nightgrid.e2e.cluster.LocalCluster;
import io.nightgrid.e2e.cluster.LocalKubectl;
import io.nightgrid.e2e.cluster.YamlDocument;
import io.nightgrid.e2e.fixtures.ExampleJob;
import io.nightgrid.e2e.fixtures.ExampleSite;
import io.nightgrid.e2e.process.Poller;
import java.util.List;
import java.util.stream.IntStream;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.extension.ExtendWith;

@ExtendWith(SharedSiteExtension.class)
@Tag("core")
class QueueIT {
  /** Keeps the operator from hearing of ws-3's owner, as a slow network would for a moment. */
  private static final String DEAF =
      """
      apiVersion: admissionregistration.k8s.io/v1
      kind: ValidatingAdmissionPolicy
      metadata: {name: deaf}
      spec:
        matchConstraints:
          resourceRules:
            - {apiGroups: [""], apiVersions: [v1], operations: [UPDATE], resources: [nodes/status], resourceNames: [ws-3]}
        validations: [{expression: "false"}]
      ---
      apiVersion: admissionregistration.k8s.io/v1
      kind: ValidatingAdmissionPolicyBinding
      metadata: {name: deaf}
      spec: {policyName: deaf, validationActions: [Deny]}
      """;

  @AfterEach
  void putBack(ExampleSite site) {
    LocalKubectl kubectl = site.cluster().kubectl();
    kubectl.run(
        "delete",
        "resourcequota/two-pods",
        "jobqueue/grid-1ns",
        "validatingadmissionpolicybinding/deaf",
        "validatingadmissionpolicy/deaf",
        "--ignore-not-found");
    site.cluster().host("ws-3").terminal().backdateLastInput();
  }

  @Test
  void gangWithRoomForHalfWaitsWholeAheadOfSmallJobsAndNothingIsWritten(ExampleSite site) {
    ExampleJob first = site.prepare("wait", "first").with("/spec/ranks", 8).submit();
    first.awaitRunning(1);
    ExampleJob gang =
        site.prepare("wait", "gang")
            .with("/metadata/name", "a.".repeat(126) + "z")
            .with("/spec/ranks", 8)
            .submit();
    gang.awaitWaiting("reserved for it");
    List<ExampleJob> stream =
        IntStream.range(0, 3)
            .mapToObj(
                number -> site.prepare("wait", "small-" + number).with("/spec/ranks", 1).submit())
            .toList();
    stream.forEach(small -> small.awaitWaiting("reserved or"));
    assertThat(gang.pods()).isEmpty();

    awaitPlansWithoutWrites(site.cluster());

    assertThat(stream).allSatisfy(small -> assertThat(small.status().attempt()).isNull());
    first.letFinish();
    gang.awaitRunning(1);
    gang.letFinish();
    gang.awaitPhase("Succeeded");
    assertThat(gang.result("released.txt")).exists();
  }

  @Test
  void quotaThatAdmitsPartOfAGangReleasesItAndIsNamed(ExampleSite site) {
    LocalKubectl kubectl = site.cluster().kubectl();
    kubectl.run("create", "quota", "two-pods", "--hard=pods=2");
    // The quota's controller would fill this in, and the local cluster need not run one.
    kubectl.run(
        "patch",
        "quota",
        "two-pods",
        "--subresource=status",
        "--type=merge",
        "--patch={\"status\":{\"hard\":{\"pods\":\"2\"},\"used\":{\"pods\":\"0\"}}}");
    site.openWindow();
    ExampleJob job = onDesktops(site, "over-quota").submit();

    DynaJobStatus status = job.awaitWaiting("tries again");

    assertThat(status.reason()).isEqualTo("PodsRefused");
    assertThat(status.message()).contains("two-pods");
    assertThat(status.fruitlessAttempts()).isNull();
    Poller.until("the admitted pods are gone", () -> job.pods().isEmpty());
    kubectl.run("delete", "quota", "two-pods");
    assertThat(job.awaitPhase("Running").attempt().hosts()).hasSize(3);
  }

  @Test
  void ownerWhoReturnsBetweenPlanAndStartCostsTheJobNothing(ExampleSite site) {
    LocalCluster cluster = site.cluster();
    site.openWindow();
    Poller.until("three desktops are open", () -> cluster.openDesktops().size() == 3);
    cluster.kubectl().attempt(DEAF, "apply", "--filename=-").orFail();
    Poller.until("the policy holds", () -> !statusCanChange(cluster, "ws-3"));
    cluster.host("ws-3").terminal().type("echo back");

    ExampleJob job = onDesktops(site, "just-too-late").submit();
    job.awaitPhase("Starting");
    // An agent reports on its pods only once it has reported on its host.
    cluster.kubectl().run("delete", "validatingadmissionpolicybinding/deaf");

    PastAttempt first = job.awaitEndOf(1);
    assertThat(first.nodes()).contains("ws-3");
    assertThat(first.reason()).isEqualTo("OwnerReturned");
    assertThat(ExampleJob.nodesOf(job.awaitRunning(2)))
        .containsExactlyInAnyOrder("ws-1", "ws-2", "ws-4");
    assertThat(job.status().fruitlessAttempts()).isNull();
  }

  @Test
  void jobWaitsForItsQueueAndIsCheckpointedAtItsLimit(ExampleSite site) {
    ExampleJob job =
        DesktopImpactRun.prepare(site, "limited")
            .with("/spec/placement/hosts", "Dedicated")
            .with("/spec/ranks", 2)
            .with("/spec/queueName", "grid_1ns")
            .submit();
    job.awaitWaiting("no JobQueue named grid_1ns");

    site.cluster()
        .kubectl()
        .apply(
            YamlDocument.parse(
                "{apiVersion: nightgrid.io/v1alpha1, kind: JobQueue, metadata: {name: grid-1ns}, spec: {maxRunTime: 15s}}"));

    DynaJobStatus status = job.awaitPhase("Suspended");
    assertThat(status.reason()).isEqualTo("LimitReached");
    assertThat(status.message()).contains("15s of run time");
    assertThat(job.history())
        .singleElement()
        .satisfies(past -> assertThat(past.savedUpTo()).isNotNull());
  }

  private static ExampleJob onDesktops(ExampleSite site, String name) {
    return site.prepare("wait", name)
        .with("/spec/placement/hosts", "Desktops")
        .with("/spec/runTime", "5m");
  }

  private static boolean statusCanChange(LocalCluster cluster, String node) {
    try {
      cluster
          .kubectl()
          .run("patch", "node", node, "--subresource=status", "--dry-run=server", "--patch={}");
      return true;
    } catch (IllegalStateException denied) {
      return false;
    }
  }

  /** Causes plans by a change that bears on nothing, until five in a row have led to no write. */
  private static void awaitPlansWithoutWrites(LocalCluster cluster) {
    Poller.until(
        "plans lead to no write",
        () -> {
          List<String> before = writes(cluster);
          for (int times = 0; times < 5; times++) {
            String plans = plans(cluster);
            cluster
                .kubectl()
                .run("annotate", "--overwrite", "namespace/default", "tick=" + System.nanoTime());
            Poller.until("the next plan", () -> !plans(cluster).equals(plans));
          }
          assertThat(before).isNotEmpty();
          return writes(cluster).equals(before);
        });
  }

  private static String plans(LocalCluster cluster) {
    return cluster
        .operator()
        .metrics()
        .lines()
        .filter(line -> line.startsWith("nightgrid_plan_seconds_count"))
        .findFirst()
        .orElseThrow();
  }

  /** The API server's own counts also show the writes that changed nothing. */
  private static List<String> writes(LocalCluster cluster) {
    return cluster
        .kubectl()
        .run("get", "--raw=/metrics")
        .lines()
        .filter(
            line ->
                line.matches("apiserver_request_total.*verb=\"(POST|PUT|PATCH|APPLY|DELETE)\".*"))
        .filter(
            line -> line.matches(".*(group=\"nightgrid.io\"|resource=\"(nodes|pods|events)\").*"))
        .toList();
  }
}
