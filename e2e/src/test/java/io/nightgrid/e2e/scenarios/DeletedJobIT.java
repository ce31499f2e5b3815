package io.nightgrid.e2e.scenarios;

import static org.assertj.core.api.Assertions.assertThat;

import io.nightgrid.e2e.cluster.Host;
import io.nightgrid.e2e.cluster.LocalCluster;
import io.nightgrid.e2e.fixtures.Job;
import io.nightgrid.e2e.fixtures.Site;
import io.nightgrid.e2e.process.Checkout;
import io.nightgrid.e2e.process.Wait;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.extension.ExtendWith;

@ExtendWith(SharedSite.class)
class DeletedJobIT {
  @Test
  void deletingARunningJobLeavesNoPodProcessOrScratch(Site site) {
    LocalCluster cluster = site.cluster();
    Job job = DesktopRun.startAndCheckpoint(site, "deleted");
    assertThat(cluster.desktops().stream().mapToLong(Host::ranks).sum()).isEqualTo(12);

    cluster.kubectl().run("delete", "dynajob", job.name());
    Wait.until("its pods are gone", () -> job.pods().isEmpty());

    assertThat(cluster.hosts()).allMatch(Host::isClean);
    assertThat(job.folder().resolve("in.impact"))
        .hasSameBinaryContentAs(Checkout.file("examples/impact/in.impact"));
  }
}
