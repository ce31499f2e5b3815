package io.nightgrid.e2e.scenarios;

import static org.assertj.core.api.Assertions.assertThat;

import io.nightgrid.e2e.cluster.AgentHost;
import io.nightgrid.e2e.cluster.LocalCluster;
import io.nightgrid.e2e.fixtures.ExampleJob;
import io.nightgrid.e2e.fixtures.ExampleSite;
import io.nightgrid.e2e.process.CheckoutPaths;
import io.nightgrid.e2e.process.Poller;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.extension.ExtendWith;

@ExtendWith(SharedSiteExtension.class)
@Tag("core")
class DeletedJobIT {
  @Test
  void deletingARunningJobLeavesNoPodProcessOrScratch(ExampleSite site) {
    LocalCluster cluster = site.cluster();
    ExampleJob job = DesktopImpactRun.startAndCheckpoint(site, "deleted");
    assertThat(cluster.desktops().stream().mapToLong(AgentHost::ranks).sum()).isEqualTo(12);

    cluster.kubectl().run("delete", "dynajob", job.name());
    Poller.until("its pods are gone", () -> job.pods().isEmpty());

    assertThat(cluster.hosts()).allMatch(AgentHost::isClean);
    assertThat(job.folder().resolve("in.impact"))
        .hasSameBinaryContentAs(CheckoutPaths.file("examples/impact/in.impact"));
  }
}
