package io.nightgrid.core.scheduling;

import static io.nightgrid.core.scheduling.Cluster.CLOSE;
import static io.nightgrid.core.scheduling.Cluster.DAY;
import static io.nightgrid.core.scheduling.Cluster.NIGHT;
import static io.nightgrid.core.scheduling.Cluster.pool;
import static org.assertj.core.api.Assertions.assertThat;

import io.nightgrid.core.model.Host;
import io.nightgrid.core.model.Resources;
import io.nightgrid.core.model.Tenant;
import io.nightgrid.core.model.Verdict;
import io.nightgrid.protocol.metadata.NodeMetadataKeys;
import io.nightgrid.protocol.policy.DesktopPolicy;
import io.nightgrid.protocol.wire.WireFormatException;
import java.time.Instant;
import java.util.Map;
import java.util.Set;
import org.junit.jupiter.api.Test;

class PoolsTest {
  private final Cluster cluster = new Cluster().desktops(4).size(3);

  @Test
  void bestDesktopsAreOpenAtNightOnly() {
    assertThat(cluster.open(DAY)).isEmpty();
    assertThat(cluster.open(NIGHT)).containsExactly("ws-1", "ws-2", "ws-3");
    assertThat(cluster.open(CLOSE)).isEmpty();
  }

  @Test
  void poolRefillsAsOwnersReturnAndHostsDie() {
    assertThat(cluster.unfit("ws-2").open(NIGHT)).containsExactly("ws-1", "ws-3", "ws-4");
    cluster.lost.add("ws-1");
    assertThat(cluster.open(NIGHT)).containsExactly("ws-3", "ws-4");
  }

  @Test
  void betterDesktopNeverDisplacesOneWithAPod() {
    cluster.tenants.add(new Tenant("gone", 1, "ws-4", new Resources(1, 0, 0)));

    assertThat(cluster.open(NIGHT)).containsExactly("ws-1", "ws-2", "ws-4");
  }

  @Test
  void heldDesktopStaysCordoned() {
    cluster.host("ws-1", Host.Role.DESKTOP, "z4", 4, Map.of(NodeMetadataKeys.HOLD, ""));

    assertThat(cluster.plan(NIGHT).desktops().get("ws-1").state()).isEqualTo(DesktopState.HELD);
  }

  @Test
  void desktopInTwoPoolsJoinsTheFirstByName() {
    cluster.host("ws-9", Host.Role.DESKTOP, "z4", 4, Map.of("site", "annex"));
    cluster.pools.add(pool("annex", Map.of("site", "annex"), 1));

    assertThat(cluster.plan(NIGHT).desktops().get("ws-9").pool()).isEqualTo("annex");
    assertThat(cluster.plan(NIGHT).desktops().get("ws-1").pool()).isEqualTo("studio");
  }

  @Test
  void policyStaysTheSameThroughTheNightAndGoesWithTheWindow() throws WireFormatException {
    String policy = cluster.plan(DAY).desktops().get("ws-1").policy();

    assertThat(DesktopPolicy.parse(policy).spanAt(NIGHT).orElseThrow().closes()).isEqualTo(CLOSE);
    assertThat(cluster.plan(CLOSE).desktops().get("ws-1").policy()).isEqualTo(policy);
    cluster.windows.clear();
    assertThat(cluster.plan(NIGHT).desktops().get("ws-1"))
        .isEqualTo(new Plan.Desktop("studio", null, DesktopState.CLOSED));
  }

  @Test
  void dedicatedHostsAreNeverPlannedAsDesktops() {
    assertThat(cluster.dedicated("hpc-1", 12).plan(NIGHT).desktops()).doesNotContainKey("hpc-1");
  }

  @Test
  void runningJobLearnsOfLostHostsAndOfADeletedPool() {
    cluster.submit("a", 12).start("a", NIGHT);
    assertThat(cluster.verdict("a", NIGHT)).isEqualTo(new Verdict.Continue(1, CLOSE, Set.of()));

    cluster.lost.add("ws-1");
    cluster.hosts.remove("ws-2");
    cluster.pools.clear();
    assertThat(cluster.verdict("a", NIGHT))
        .isEqualTo(new Verdict.Continue(1, Instant.EPOCH, Set.of("ws-1", "ws-2")));
  }

  @Test
  void planIsReviewedAtTheNextEdge() {
    assertThat(cluster.plan(CLOSE.minusSeconds(5)).reviewAt()).isEqualTo(CLOSE);
  }
}
