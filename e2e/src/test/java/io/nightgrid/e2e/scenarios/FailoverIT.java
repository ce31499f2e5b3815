package io.nightgrid.e2e.scenarios;

import static org.assertj.core.api.Assertions.assertThat;

import io.fabric8.kubernetes.api.model.Event;
import io.fabric8.kubernetes.api.model.Pod;
import io.nightgrid.api.v1alpha1.DynaJob;
import io.nightgrid.api.v1alpha1.PastAttempt;
import io.nightgrid.e2e.cluster.AgentHost;
import io.nightgrid.e2e.cluster.AgentHostSpec;
import io.nightgrid.e2e.cluster.LocalCluster;
import io.nightgrid.e2e.cluster.LocalOperator;
import io.nightgrid.e2e.fixtures.ExampleJob;
import io.nightgrid.e2e.fixtures.ExampleSite;
import io.nightgrid.e2e.process.Poller;
import io.nightgrid.e2e.process.UncheckedFiles;
import io.nightgrid.protocol.metadata.NodeMetadataKeys;
import java.time.Instant;
import java.util.List;
import java.util.Map;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.TimeUnit;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.extension.ExtendWith;

/** One job's night, in which the lead changes hands at every turn. */
@ExtendWith(SharedSiteExtension.class)
class FailoverIT {
  private ExampleSite site;
  private LocalCluster cluster;
  private ExampleJob job;

  @BeforeEach
  void prepareAJobThatCountsItsStarts(ExampleSite shared) {
    site = shared;
    cluster = site.cluster();
    job =
        site.prepare("wait", "relay")
            .with("/spec/placement/hosts", "Desktops")
            .with("/spec/runTime", "1h")
            .with(
                "/spec/env",
                List.of(Map.of("name", "PASS", "value", OperatorLogAssertions.PASSWORD)));
    UncheckedFiles.write(
        job.folder().resolve("wait.sh"),
        "echo $NIGHTGRID_ATTEMPT >>\"$NIGHTGRID_JOB_DIR/starts\"; exec sleep 3600\n");
  }

  @Test
  void nothingStartsTwiceAndTheCloseIsOnTimeWhicheverLeaderDies() {
    try (var replicas = new ExtraOperatorReplicas(cluster)) {
      standbysAreReadyAndWriteNothing(replicas);
      ExampleJob stranded = site.prepare("wait", "stranded").submit();
      stranded.awaitRunning(1);

      // Had SIGTERM not released the first Lease, it would outlast this test.
      cluster.operator().daemon().stop();
      LocalOperator leader = killDuringTheStart(replicas, replicas.awaitLeader());
      List<String> pods = uids(job.pods());
      leader = freezeDuringTheRun(replicas, leader);
      leader = killDuringTheRun(replicas, leader);
      assertThat(uids(job.pods())).hasSize(3).isEqualTo(pods);
      leader = killDuringTheClose(replicas, leader, stranded);

      assertThat(job.folder().resolve("starts")).hasContent("1");
      assertThat(job.history()).map(PastAttempt::reason).containsExactly("WindowClosed");
      Poller.until("the end has been told", () -> story().contains("WindowClosed"));
      assertThat(story()).containsOnlyOnce("Running").endsWith("WindowClosed");
      Poller.until("the deleted job's pod has left its dead host", () -> stranded.pods().isEmpty());
      leaderWhoseLeaseIsTakenExits(leader);
      replicas
          .all()
          .forEach(each -> OperatorLogAssertions.assertStructuredAndDiscreet(cluster, each.log()));
    }
  }

  private void standbysAreReadyAndWriteNothing(ExtraOperatorReplicas replicas) {
    assertThat(ExtraOperatorReplicas.leads(cluster.operator())).isTrue();
    ExtraOperatorReplicas.signal(cluster.operator(), "STOP");
    job.submit();
    for (LocalOperator standby : replicas.all()) {
      standby.start();
      assertThat(standby.metrics()).contains("\nnightgrid_leader 0.0");
      assertThat(standby.log()).contains("stands by").doesNotContain("Planning");
    }
    assertThat(job.readStatus()).isEmpty();
    ExtraOperatorReplicas.signal(cluster.operator(), "CONT");
    job.awaitWaiting("closed");
  }

  private LocalOperator killDuringTheStart(ExtraOperatorReplicas replicas, LocalOperator leader) {
    // A watch fires as the attempt is stored, before or while its pods are made.
    CompletableFuture<Void> killed =
        cluster
            .client()
            .resources(DynaJob.class)
            .inNamespace(ExampleSite.NAMESPACE)
            .withName(job.name())
            .informOnCondition(
                jobs -> jobs.stream().anyMatch(each -> each.getStatus().attempt() != null))
            .thenRun(leader::kill);
    site.openWindow();
    killed.orTimeout(3, TimeUnit.MINUTES).join();
    assertThat(job.status().phase()).isEqualTo("Starting");

    LocalOperator successor = replicas.awaitSuccessor(leader);
    leader.start();
    job.awaitRunning(1);
    return successor;
  }

  /** To the others this is a crash. But this leader comes back, and thinks that it still leads. */
  private LocalOperator freezeDuringTheRun(ExtraOperatorReplicas replicas, LocalOperator leader) {
    Poller.until("its start has been told", () -> story().contains("Running"));
    ExtraOperatorReplicas.signal(leader, "STOP");
    LocalOperator successor = replicas.awaitSuccessor(leader);

    ExtraOperatorReplicas.signal(leader, "CONT");

    Poller.until("the old leader has exited", () -> !leader.daemon().isAlive());
    assertThat(leader.log()).contains("The Lease is lost, because it has not been renewed");
    leader.start();
    job.awaitRunning(1);
    return successor;
  }

  private LocalOperator killDuringTheRun(ExtraOperatorReplicas replicas, LocalOperator leader) {
    leader.kill();
    LocalOperator successor = replicas.awaitSuccessor(leader);
    leader.start();
    job.awaitRunning(1);
    return successor;
  }

  private LocalOperator killDuringTheClose(
      ExtraOperatorReplicas replicas, LocalOperator leader, ExampleJob stranded) {
    Instant closes = site.closeWindowIn(ExtraOperatorReplicas.SLOT.plusSeconds(5));
    Poller.until(
        "the desktops have been told",
        () -> cluster.desktops().stream().allMatch(host -> closesAt(host, closes)));

    leader.kill();
    strand(stranded);

    Poller.until(
        "the desktops are wiped", () -> cluster.desktops().stream().allMatch(AgentHost::isClean));
    assertThat(Instant.now()).isBetween(closes.minus(ExtraOperatorReplicas.SLOT), closes);
    LocalOperator successor = replicas.awaitSuccessor(leader);
    job.awaitEndOf(1);
    Poller.until("the desktops are cordoned", () -> cluster.openDesktops().isEmpty());
    return successor;
  }

  /** Deletes a job whose host is dead, and whose pod the garbage collector can't judge. */
  private void strand(ExampleJob stranded) {
    cluster.host(AgentHostSpec.DEDICATED).agent().kill();
    Pod pod = stranded.pods().get(0);
    pod.getMetadata().getOwnerReferences().get(0).setApiVersion("nightgrid.io/v0");
    cluster.client().resource(pod).unlock().update();
    cluster
        .client()
        .resources(DynaJob.class)
        .inNamespace(ExampleSite.NAMESPACE)
        .withName(stranded.name())
        .delete();
  }

  private void leaderWhoseLeaseIsTakenExits(LocalOperator leader) {
    cluster
        .kubectl()
        .run(
            "patch",
            "lease/nightgrid-operator",
            "--namespace=" + LocalOperator.NAMESPACE,
            "--type=merge",
            "--patch={\"spec\": {\"holderIdentity\": \"another\"}}");

    Poller.until("the leader has exited", () -> !leader.daemon().isAlive());
    assertThat(leader.log()).contains("The Lease is lost, because another holds it");
  }

  /** Returns the reasons of the job's Events, whose names are in the order of time. */
  private List<String> story() {
    return cluster
        .client()
        .resources(Event.class)
        .inNamespace(ExampleSite.NAMESPACE)
        .withField("involvedObject.name", job.name())
        .list()
        .getItems()
        .stream()
        .map(Event::getReason)
        .toList();
  }

  private boolean closesAt(AgentHost host, Instant closes) {
    return cluster
        .node(host.name())
        .getMetadata()
        .getAnnotations()
        .getOrDefault(NodeMetadataKeys.POLICY, "")
        .contains(closes.toString());
  }

  private static List<String> uids(List<Pod> pods) {
    return pods.stream().map(pod -> pod.getMetadata().getUid()).toList();
  }
}
