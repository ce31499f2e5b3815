package io.nightgrid.e2e.scenarios;

import static org.assertj.core.api.Assertions.assertThat;

import io.nightgrid.api.v1alpha1.DynaJobStatus;
import io.nightgrid.e2e.cluster.HostSpec;
import io.nightgrid.e2e.fixtures.Job;
import io.nightgrid.e2e.fixtures.Site;
import io.nightgrid.e2e.process.Disk;
import io.nightgrid.e2e.process.Wait;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.extension.ExtendWith;

@ExtendWith(SharedSite.class)
class WrongInputIT {
  @Test
  void jobFailsOnceWithTheSolversOwnMessage(Site site) {
    Job job = site.prepare("impact", "typo");
    Disk.write(job.folder().resolve("in.impact"), "units lj\npair_stile lj/cut 2.5\n");

    DynaJobStatus status = job.submit().awaitPhase("Failed");

    assertThat(status.message()).contains("ERROR: Unknown command: pair_stile");
    assertThat(status.history()).hasSize(1);
    Wait.until("the host is clean", site.cluster().host(HostSpec.DEDICATED)::isClean);
  }

  @Test
  void jobFailsNamingAnInputThatIsMissing(Site site) {
    Job job = site.prepare("impact", "missing").with("/spec/input", "in.impakt").submit();

    assertThat(job.awaitPhase("Failed").message()).contains("in.impakt");
  }
}
