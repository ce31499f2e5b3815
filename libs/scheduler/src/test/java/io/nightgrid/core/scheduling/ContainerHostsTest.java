package io.nightgrid.core.scheduling;

import static io.nightgrid.core.scheduling.Cluster.DAY;
import static io.nightgrid.core.scheduling.Cluster.NIGHT;
import static org.assertj.core.api.Assertions.assertThat;

import io.nightgrid.core.model.Host;
import io.nightgrid.core.model.Resources;
import io.nightgrid.core.model.WaitReason;
import io.nightgrid.protocol.explain.JobExplanation;
import java.util.Map;
import org.junit.jupiter.api.Test;

class ContainerHostsTest {
  private final Cluster cluster = new Cluster();

  @Test
  void gangNeverMixesAgentsAndKubeletsOfOneType() {
    kubelet("pods-1");
    cluster.dedicated("agent", 4).submit("impact", 8);
    assertThat(cluster.waitOf("impact", DAY).reason()).isEqualTo(WaitReason.NO_SUITABLE_HOSTS);

    kubelet("pods-2");
    assertThat(cluster.start("impact", DAY)).containsExactlyInAnyOrder("pods-1", "pods-2");
  }

  @Test
  void explanationCountsAgentsAndKubeletsApart() {
    kubelet("pods-1");
    cluster.dedicated("agent", 4).submit("impact", 8);

    assertThat(cluster.explain(DAY).job(Cluster.id("impact"), 8, "Pending", "", "").requirements())
        .containsExactly(new JobExplanation.Requirement("in Nightgrid", 2, 4, true));
  }

  @Test
  void jobThatCannotUseContainersSaysWhyAndWaitsForDesktops() {
    kubelet("pods-1");
    cluster.desktops(1).submit("impact", 4);
    cluster.waiting.replaceAll(job -> job.outsideContainers("it has no image"));

    assertThat(cluster.waitOf("impact", DAY).message())
        .contains("not in containers, since it has no image");
    assertThat(cluster.start("impact", NIGHT)).containsExactly("ws-1");
  }

  private void kubelet(String name) {
    var machine = new Host.Machine("r650", 1, new Resources(4, 0, 0), "");
    cluster.hosts.put(
        name, new Host(name, Host.Role.DEDICATED, Map.of(), machine, null, false, null));
  }
}
