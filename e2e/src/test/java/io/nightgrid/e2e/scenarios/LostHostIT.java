package io.nightgrid.e2e.scenarios;

import static org.assertj.core.api.Assertions.assertThat;

import io.nightgrid.e2e.cluster.Host;
import io.nightgrid.e2e.fixtures.Job;
import io.nightgrid.e2e.fixtures.Site;
import io.nightgrid.e2e.process.Wait;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.extension.ExtendWith;

@ExtendWith(SharedSite.class)
class LostHostIT {
  @Test
  void jobMigratesFromItsCheckpointWhenTheLeadersHostDies(Site site) {
    Job job = DesktopRun.startAndCheckpoint(site, "leader-dies");
    Host victim = site.cluster().host(Job.nodesOf(job.awaitRunning(1)).get(0));

    victim.agent().kill();

    Wait.until("the ranks have died with their agent", () -> victim.jobProcesses().isEmpty());
    assertThat(job.awaitEndOf(1).reason()).isEqualTo("HostLost");
    assertThat(Job.nodesOf(job.awaitRunning(2))).hasSize(3).doesNotContain(victim.name());
    DesktopRun.assertFinishesWithTheRightResult(site, job);
    assertThat(job.awaitEndOf(2).resumedFrom()).startsWith("step ");
  }

  @Test
  void jobStartsAgainWhenAHostDiesBeforeTheFirstCheckpoint(Site site) {
    site.openWindow();
    Job job =
        DesktopRun.prepare(site, "no-checkpoint").with("/spec/checkpoint/every", "1h").submit();
    Host victim = site.cluster().host(Job.nodesOf(job.awaitRunning(1)).get(2));
    Wait.until("the solver runs", () -> victim.ranks() == 4);

    victim.agent().kill();

    assertThat(job.awaitEndOf(1).savedUpTo()).isNull();
    assertThat(Job.nodesOf(job.awaitRunning(2))).doesNotContain(victim.name());
    DesktopRun.assertFinishesWithTheRightResult(site, job);
    assertThat(job.awaitEndOf(2).resumedFrom()).isNull();

    victim.agent().start();
    Wait.until("the host has wiped what the crash left", victim::isClean);
  }
}
