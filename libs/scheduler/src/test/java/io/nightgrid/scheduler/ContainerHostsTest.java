package io.nightgrid.scheduler;

import static io.nightgrid.scheduler.TestSite.DAY;
import static io.nightgrid.scheduler.TestSite.NIGHT;
import static org.assertj.core.api.Assertions.assertThat;

import io.nightgrid.protocol.explain.JobExplanation;
import io.nightgrid.scheduler.model.job.WaitReason;
import io.nightgrid.scheduler.model.site.HostResources;
import io.nightgrid.scheduler.model.site.SchedulableHost;
import java.util.Map;
import org.junit.jupiter.api.Test;

class ContainerHostsTest {
  private final TestSite site = new TestSite();

  @Test
  void gangNeverMixesAgentsAndKubeletsOfOneType() {
    kubelet("pods-1");
    site.dedicated("agent", 4).submit("impact", 8);
    assertThat(site.waitOf("impact", DAY).reason()).isEqualTo(WaitReason.NO_SUITABLE_HOSTS);

    kubelet("pods-2");
    assertThat(site.start("impact", DAY)).containsExactlyInAnyOrder("pods-1", "pods-2");
  }

  @Test
  void explanationCountsAgentsAndKubeletsApart() {
    kubelet("pods-1");
    site.dedicated("agent", 4).submit("impact", 8);

    assertThat(site.explain(DAY).job(TestSite.id("impact"), 8, "Pending", "", "").requirements())
        .containsExactly(new JobExplanation.Requirement("in Nightgrid", 2, 4, true));
  }

  @Test
  void jobThatCannotUseContainersSaysWhyAndWaitsForDesktops() {
    kubelet("pods-1");
    site.desktops(1).submit("impact", 4);
    site.waiting.replaceAll(job -> job.withoutContainers("it has no image"));

    assertThat(site.waitOf("impact", DAY).message())
        .contains("not in containers, since it has no image");
    assertThat(site.start("impact", NIGHT)).containsExactly("ws-1");
  }

  private void kubelet(String name) {
    var machine =
        new SchedulableHost.Machine(
            "r650", 1, new HostResources(4, 0, 0), "", SchedulableHost.Traits.NONE);
    site.hosts.put(
        name,
        new SchedulableHost(
            name, SchedulableHost.Role.DEDICATED, Map.of(), machine, null, false, null));
  }
}
