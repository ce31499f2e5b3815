package io.nightgrid.scheduler;

import static io.nightgrid.scheduler.TestSite.CLOSE;
import static io.nightgrid.scheduler.TestSite.DAY;
import static io.nightgrid.scheduler.TestSite.NIGHT;
import static io.nightgrid.scheduler.TestSite.pool;
import static org.assertj.core.api.Assertions.assertThat;

import io.nightgrid.protocol.metadata.NodeMetadataKeys;
import io.nightgrid.protocol.policy.DesktopPolicy;
import io.nightgrid.protocol.wire.WireFormatException;
import io.nightgrid.scheduler.model.job.BoundJobPod;
import io.nightgrid.scheduler.model.job.SchedulingDecision;
import io.nightgrid.scheduler.model.plan.DesktopState;
import io.nightgrid.scheduler.model.plan.SchedulingPlan;
import io.nightgrid.scheduler.model.site.HostResources;
import io.nightgrid.scheduler.model.site.SchedulableHost;
import java.time.Instant;
import java.util.Map;
import java.util.Set;
import org.junit.jupiter.api.Test;

class DesktopPoolsTest {
  private final TestSite site = new TestSite().desktops(4).size(3);

  @Test
  void bestDesktopsAreOpenAtNightOnly() {
    assertThat(site.open(DAY)).isEmpty();
    assertThat(site.open(NIGHT)).containsExactly("ws-1", "ws-2", "ws-3");
    assertThat(site.open(CLOSE)).isEmpty();
  }

  @Test
  void poolRefillsAsOwnersReturnAndHostsDie() {
    assertThat(site.unfit("ws-2").open(NIGHT)).containsExactly("ws-1", "ws-3", "ws-4");
    site.lost.add("ws-1");
    assertThat(site.open(NIGHT)).containsExactly("ws-3", "ws-4");
  }

  @Test
  void betterDesktopNeverDisplacesOneWithAPod() {
    site.boundPods.add(new BoundJobPod("gone", 1, "ws-4", new HostResources(1, 0, 0)));

    assertThat(site.open(NIGHT)).containsExactly("ws-1", "ws-2", "ws-4");
  }

  @Test
  void heldDesktopStaysCordoned() {
    site.host("ws-1", SchedulableHost.Role.DESKTOP, "z4", 4, Map.of(NodeMetadataKeys.HOLD, ""));

    assertThat(site.plan(NIGHT).desktops().get("ws-1").state()).isEqualTo(DesktopState.HELD);
  }

  @Test
  void desktopInTwoPoolsJoinsTheFirstByName() {
    site.host("ws-9", SchedulableHost.Role.DESKTOP, "z4", 4, Map.of("site", "annex"));
    site.pools.add(pool("annex", Map.of("site", "annex"), 1));

    assertThat(site.plan(NIGHT).desktops().get("ws-9").pool()).isEqualTo("annex");
    assertThat(site.plan(NIGHT).desktops().get("ws-1").pool()).isEqualTo("studio");
  }

  @Test
  void policyStaysTheSameThroughTheNightAndGoesWithTheWindow() throws WireFormatException {
    String policy = site.plan(DAY).desktops().get("ws-1").policy();

    assertThat(DesktopPolicy.parse(policy).spanAt(NIGHT).orElseThrow().closes()).isEqualTo(CLOSE);
    assertThat(site.plan(CLOSE).desktops().get("ws-1").policy()).isEqualTo(policy);
    site.windows.clear();
    assertThat(site.plan(NIGHT).desktops().get("ws-1"))
        .isEqualTo(new SchedulingPlan.Desktop("studio", null, DesktopState.CLOSED, null));
  }

  @Test
  void dedicatedHostsAreNeverPlannedAsDesktops() {
    assertThat(site.dedicated("hpc-1", 12).plan(NIGHT).desktops()).doesNotContainKey("hpc-1");
  }

  @Test
  void runningJobLearnsOfLostHostsAndOfADeletedPool() {
    site.submit("a", 12).start("a", NIGHT);
    assertThat(site.decision("a", NIGHT))
        .isEqualTo(new SchedulingDecision.Continue(1, CLOSE, Set.of(), null, null));

    site.lost.add("ws-1");
    site.hosts.remove("ws-2");
    site.pools.clear();
    assertThat(site.decision("a", NIGHT))
        .isEqualTo(
            new SchedulingDecision.Continue(1, Instant.EPOCH, Set.of("ws-1", "ws-2"), null, null));
  }

  @Test
  void planIsReviewedAtTheNextEdge() {
    assertThat(site.plan(CLOSE.minusSeconds(5)).replanAt()).isEqualTo(CLOSE);
  }
}
