package io.nightgrid.e2e.scenarios;

import static org.assertj.core.api.Assertions.assertThat;

import io.nightgrid.e2e.cluster.AgentHost;
import io.nightgrid.e2e.fixtures.ExampleJob;
import io.nightgrid.e2e.fixtures.ExampleSite;
import io.nightgrid.e2e.process.Poller;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.extension.ExtendWith;

@ExtendWith(SharedSiteExtension.class)
class LostHostIT {
  @Test
  void jobMigratesFromItsCheckpointWhenTheLeadersHostDies(ExampleSite site) {
    ExampleJob job = DesktopImpactRun.startAndCheckpoint(site, "leader-dies");
    AgentHost victim = site.cluster().host(ExampleJob.nodesOf(job.awaitRunning(1)).get(0));

    victim.agent().kill();

    Poller.until("the ranks have died with their agent", () -> victim.jobProcesses().isEmpty());
    assertThat(job.awaitEndOf(1).reason()).isEqualTo("HostLost");
    assertThat(ExampleJob.nodesOf(job.awaitRunning(2))).hasSize(3).doesNotContain(victim.name());
    DesktopImpactRun.assertFinishesWithTheRightResult(site, job);
    assertThat(job.awaitEndOf(2).resumedFrom()).startsWith("step ");
  }

  @Test
  void jobStartsAgainWhenAHostDiesBeforeTheFirstCheckpoint(ExampleSite site) {
    site.openWindow();
    ExampleJob job =
        DesktopImpactRun.prepare(site, "no-checkpoint")
            .with("/spec/checkpoint/every", "1h")
            .submit();
    AgentHost victim = site.cluster().host(ExampleJob.nodesOf(job.awaitRunning(1)).get(2));
    Poller.until("the solver runs", () -> victim.ranks() == 4);

    victim.agent().kill();

    assertThat(job.awaitEndOf(1).savedUpTo()).isNull();
    assertThat(ExampleJob.nodesOf(job.awaitRunning(2))).doesNotContain(victim.name());
    DesktopImpactRun.assertFinishesWithTheRightResult(site, job);
    assertThat(job.awaitEndOf(2).resumedFrom()).isNull();

    victim.agent().start();
    Poller.until("the host has wiped what the crash left", victim::isClean);
  }
}
