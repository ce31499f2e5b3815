package io.nightgrid.e2e.scenarios;

import static org.assertj.core.api.Assertions.assertThat;

import io.nightgrid.api.v1alpha1.DesktopPool;
import io.nightgrid.api.v1alpha1.PastAttempt;
import io.nightgrid.e2e.cluster.AgentHost;
import io.nightgrid.e2e.cluster.LocalKubectl;
import io.nightgrid.e2e.cluster.YamlDocument;
import io.nightgrid.e2e.fixtures.ExampleJob;
import io.nightgrid.e2e.fixtures.ExampleSite;
import io.nightgrid.e2e.process.Poller;
import io.nightgrid.e2e.process.ProcessSandbox;
import io.nightgrid.protocol.metadata.NodeMetadataKeys;
import java.util.List;
import java.util.Map;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.extension.ExtendWith;

@ExtendWith(SharedSiteExtension.class)
class PoolsIT {
  private static final String STUDIO = "desktoppool/design-studio";

  @AfterEach
  void putThePoolBack(ExampleSite site) {
    LocalKubectl kubectl = site.cluster().kubectl();
    kubectl.run("delete", "desktoppool/zenith", "timewindow/never", "--ignore-not-found");
    kubectl.apply(site.manifest("pool"));
  }

  @Test
  void jobSavesItsWorkAndLeavesWhenItsPoolIsPausedOrItsPoolOrWindowIsDeleted(ExampleSite site) {
    LocalKubectl kubectl = site.cluster().kubectl();
    YamlDocument pool = site.manifest("pool");
    site.openWindow();
    // With no periodic checkpoint, only leaving saves anything.
    ExampleJob job =
        DesktopImpactRun.prepare(site, "moved-off").with("/spec/checkpoint/every", "1h").submit();

    assertLeaves(site, job, 1, () -> kubectl.apply(pool.with("/spec/paused", true)));
    assertThat(kubectl.run("get", STUDIO)).contains("Paused");
    kubectl.apply(pool);
    assertLeaves(site, job, 2, () -> kubectl.run("delete", "timewindow/nights"));
    site.openWindow();
    assertLeaves(site, job, 3, () -> kubectl.run("delete", STUDIO));
  }

  @Test
  void demandPoolOpensOnlyWhatAJobUsesAndOnlyForAsLong(ExampleSite site) {
    YamlDocument pool =
        site.manifest("pool").with("/spec/size", Map.of("policy", "Demand", "max", 4));
    site.cluster().kubectl().apply(pool);
    site.openWindow();
    awaitStates(site, Map.of("Spare", 4));

    ExampleJob job =
        site.prepare("wait", "on-demand")
            .with("/spec/ranks", 8)
            .with("/spec/runTime", "10m")
            .with("/spec/placement/hosts", "Desktops")
            .submit();

    assertThat(ExampleJob.nodesOf(job.awaitRunning(1))).containsExactlyInAnyOrder("ws-2", "ws-3");
    awaitStates(site, Map.of("Busy", 2, "Spare", 2));
    awaitOpen(site, "ws-2", "ws-3");
    job.letFinish();
    job.awaitPhase("Succeeded");
    awaitOpen(site);
  }

  @Test
  void cordonHoldsForTheWindowAndEachDesktopFollowsOnePool(ExampleSite site) {
    LocalKubectl kubectl = site.cluster().kubectl();
    site.openWindow();
    awaitOpen(site, "ws-2", "ws-3", "ws-4");

    kubectl.run("drain", "ws-2");
    awaitOpen(site, "ws-1", "ws-3", "ws-4");
    awaitStates(site, Map.of("Cordoned", 1, "Idle", 3));
    site.keepWindowClosed();
    awaitStates(site, Map.of("Closed", 4));
    site.openWindow();
    awaitOpen(site, "ws-2", "ws-3", "ws-4");

    Map<String, Object> patchNight =
        Map.of(
            "days",
            List.of("friday-MON"),
            "weeks",
            List.of(2, -1),
            "daysLater",
            1,
            "from",
            "22:00",
            "to",
            "2:00");
    YamlDocument never =
        site.manifest("nights")
            .with("/metadata/name", "never")
            .with("/spec", Map.of("timeZone", "Asia/Tokyo", "blackouts", List.of(patchNight)));
    assertThat(kubectl.attemptApply(never.with("/spec/blackouts/0/weeks", List.of(0))).output())
        .contains("spec.blackouts[0].weeks");
    kubectl.apply(never);
    kubectl.run("wait", "--for=condition=Ready", "--timeout=3m", "timewindow/never");
    YamlDocument zenith =
        site.manifest("pool")
            .with("/metadata/name", "zenith")
            .with("/spec/timeWindowName", "never")
            .with(
                "/spec/nodeSelector/matchLabels",
                Map.of("site", "studio", "kubernetes.io/hostname", "ws-3"));
    assertThat(kubectl.attemptApply(zenith.with("/spec/criteria/maxOwnerCpu", -1)).output())
        .contains("must not be negative");
    kubectl.apply(zenith.with("/spec/criteria/maxOwnerCpu", 2));

    awaitOpen(site, "ws-1", "ws-2", "ws-4");
    assertThat(
            site.cluster().node("ws-3").getMetadata().getAnnotations().get(NodeMetadataKeys.POLICY))
        .contains("\"pool\":\"zenith\"", "\"maxOwnerMilliCpu\":2000");
  }

  private static void assertLeaves(ExampleSite site, ExampleJob job, int attempt, Runnable change) {
    job.awaitRunning(attempt);
    Poller.until("every rank runs", () -> ranksRun(site));

    change.run();

    PastAttempt ended = job.awaitEndOf(attempt);
    assertThat(ended.reason()).isEqualTo("WindowClosed");
    assertThat(job.awaitCheckpoint(attempt, 0).position()).isEqualTo(ended.savedUpTo());
    awaitOpen(site);
    Poller.until(
        "the desktops are wiped",
        () -> site.cluster().desktops().stream().allMatch(AgentHost::isClean));
  }

  private static boolean ranksRun(ExampleSite site) {
    return ProcessSandbox.processesIn(site.cluster().sandbox().folder().resolve("hosts")).stream()
            .map(ProcessHandle::info)
            .filter(process -> process.command().orElse("").endsWith("/lmp"))
            .count()
        == 12;
  }

  private static void awaitOpen(ExampleSite site, String... desktops) {
    Poller.until(
        "the open desktops are " + List.of(desktops),
        () -> site.cluster().openDesktops().equals(List.of(desktops)));
  }

  private static void awaitStates(ExampleSite site, Map<String, Integer> states) {
    var pool = site.cluster().client().resources(DesktopPool.class).withName("design-studio");
    Poller.until(
        "the pool counts " + states, () -> states.equals(pool.require().getStatus().states()));
  }
}
