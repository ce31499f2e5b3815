package io.nightgrid.e2e.scenarios;

import static org.assertj.core.api.Assertions.assertThat;

import io.nightgrid.api.v1alpha1.DynaJobStatus;
import io.nightgrid.e2e.cluster.AgentHostSpec;
import io.nightgrid.e2e.fixtures.ExampleJob;
import io.nightgrid.e2e.fixtures.ExampleSite;
import io.nightgrid.e2e.process.Poller;
import io.nightgrid.e2e.process.UncheckedFiles;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.extension.ExtendWith;

@ExtendWith(SharedSiteExtension.class)
class WrongInputIT {
  @Test
  void jobFailsOnceWithTheSolversOwnMessage(ExampleSite site) {
    ExampleJob job = site.prepare("impact", "typo");
    UncheckedFiles.write(job.folder().resolve("in.impact"), "units lj\npair_stile lj/cut 2.5\n");

    DynaJobStatus status = job.submit().awaitPhase("Failed");

    assertThat(status.message()).contains("ERROR: Unknown command: pair_stile");
    assertThat(status.history()).hasSize(1);
    Poller.until("the host is clean", site.cluster().host(AgentHostSpec.DEDICATED)::isClean);
  }

  @Test
  void jobFailsNamingAnInputThatIsMissing(ExampleSite site) {
    ExampleJob job = site.prepare("impact", "missing").with("/spec/input", "in.impakt").submit();

    assertThat(job.awaitPhase("Failed").message()).contains("in.impakt");
  }
}
