package io.nightgrid.e2e.scenarios;

import static org.assertj.core.api.Assertions.assertThat;

import io.fabric8.kubernetes.api.model.Pod;
import io.nightgrid.api.v1alpha1.PastAttempt;
import io.nightgrid.e2e.cluster.Host;
import io.nightgrid.e2e.cluster.LocalCluster;
import io.nightgrid.e2e.cluster.Operator;
import io.nightgrid.e2e.fixtures.Job;
import io.nightgrid.e2e.fixtures.Site;
import io.nightgrid.e2e.process.Wait;
import io.nightgrid.names.NodeKeys;
import java.time.Instant;
import java.util.List;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.extension.ExtendWith;

@ExtendWith(SharedSite.class)
class OperatorCrashIT {
  @Test
  void runningJobGoesOnAndIsNotStartedTwice(Site site) {
    Job job = DesktopRun.startAndCheckpoint(site, "crash-mid-run");
    List<String> pods = uids(job.pods());

    site.cluster().operator().kill();
    site.cluster().operator().start();

    job.awaitRunning(1);
    assertThat(uids(job.pods())).hasSize(3).isEqualTo(pods);
    DesktopRun.assertFinishesWithTheRightResult(site, job);
    assertThat(job.history()).extracting(PastAttempt::reason).containsExactly("Finished");
  }

  @Test
  void desktopsCloseOnTimeWithTheOperatorDead(Site site) {
    Job job = DesktopRun.startAndCheckpoint(site, "crash-at-close");
    LocalCluster cluster = site.cluster();
    Instant closes = site.closeWindowIn(Operator.SLOT.plusSeconds(8));
    Wait.until(
        "the desktops have been told",
        () -> cluster.desktops().stream().allMatch(host -> closesAt(cluster, host, closes)));

    cluster.operator().kill();

    Wait.until("the desktops are wiped", () -> cluster.desktops().stream().allMatch(Host::isClean));
    assertThat(Instant.now()).isBetween(closes.minus(Operator.SLOT), closes);
    cluster.operator().start();
    PastAttempt first = job.awaitEndOf(1);
    assertThat(first.reason()).isEqualTo("WindowClosed");
    DesktopRun.assertFinishesWithTheRightResult(site, job);
    assertThat(job.awaitEndOf(2).resumedFrom()).isNotNull().isEqualTo(first.savedUpTo());
  }

  private static boolean closesAt(LocalCluster cluster, Host host, Instant closes) {
    return cluster
        .node(host.name())
        .getMetadata()
        .getAnnotations()
        .get(NodeKeys.POLICY)
        .contains(closes.toString());
  }

  private static List<String> uids(List<Pod> pods) {
    return pods.stream().map(pod -> pod.getMetadata().getUid()).toList();
  }
}
