package io.nightgrid.core.scheduling;

import static io.nightgrid.core.scheduling.Cluster.CLOSE;
import static io.nightgrid.core.scheduling.Cluster.DAY;
import static io.nightgrid.core.scheduling.Cluster.NIGHT;
import static io.nightgrid.core.scheduling.Cluster.id;
import static org.assertj.core.api.Assertions.assertThat;

import io.nightgrid.core.model.Demand;
import io.nightgrid.core.model.Host;
import io.nightgrid.core.model.JobId;
import io.nightgrid.core.model.Needs;
import io.nightgrid.core.model.Resources;
import io.nightgrid.core.model.Tenant;
import io.nightgrid.core.model.Verdict;
import io.nightgrid.core.model.WaitReason;
import io.nightgrid.protocol.order.StopDeadlines;
import java.util.Map;
import java.util.Set;
import java.util.stream.IntStream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

class PlacingTest {
  private final Cluster cluster = new Cluster();

  @Test
  void jobSentBackFromDesktopsGoesBeforeAnOlderOne() {
    cluster
        .desktops(4)
        .size(3)
        .dedicated("hpc-1", 12)
        .submit("day-shift", 12)
        .start("day-shift", DAY);
    cluster.submit("older", 12, Host.Role.DEDICATED).submit("impact", 12);

    assertThat(cluster.start("impact", NIGHT)).containsExactly("ws-1", "ws-2", "ws-3");
    cluster.unfit("ws-2").sendBack("impact", null);
    assertThat(cluster.start("impact", NIGHT)).containsExactly("ws-1", "ws-3", "ws-4");
    cluster.sendBack("impact", null);
    cluster.finish("day-shift");

    assertThat(cluster.waitOf("older", CLOSE).reason()).isEqualTo(WaitReason.DEDICATED_BUSY);
    assertThat(cluster.start("impact", CLOSE)).containsExactly("hpc-1");
    assertThat(cluster.active.get(0).attempt()).isEqualTo(3);
  }

  @Test
  void gangHas256HostsAtMost() {
    IntStream.range(0, 300).forEach(host -> cluster.dedicated("hpc-" + host, 1));
    cluster.submit("too-wide", 257).submit("widest", 256);

    assertThat(cluster.waitOf("too-wide", DAY).reason()).isEqualTo(WaitReason.NO_SUITABLE_HOSTS);
    assertThat(cluster.waitOf("too-wide", DAY).message()).endsWith("A job has 256 hosts at most.");
    assertThat(cluster.start("widest", DAY)).hasSize(256);
  }

  @Test
  void dedicatedHostsComeFirstAndOnlyDesktopsHaveADeparture() {
    cluster.desktops(1).dedicated("hpc-1", 2).dedicated("hpc-2", 2).submit("a", 4).submit("b", 4);

    assertThat(cluster.start("a", NIGHT)).containsExactly("hpc-1", "hpc-2");
    assertThat(cluster.start("b", NIGHT)).containsExactly("ws-1");
    assertThat(cluster.active)
        .extracting(job -> job.placement().departure())
        .containsExactly(null, new StopDeadlines(CLOSE.minusSeconds(600), CLOSE));
  }

  @ParameterizedTest
  @CsvSource({
    "3, small",
    "5, medium",
    "16, large",
    "18, large small",
    "22, large medium",
    "28, large medium small"
  })
  void gangTakesTheFewestAndThenTheSmallestHosts(int ranks, String hosts) {
    cluster.dedicated("small", 4).dedicated("medium", 8).dedicated("large", 16).submit("a", ranks);

    assertThat(cluster.start("a", DAY)).containsExactly(hosts.split(" "));
  }

  @Test
  void everyMachineTypeIsTriedAndNoneIsMixed() {
    cluster
        .desktops(2)
        .host("old-1", Host.Role.DESKTOP, "z2", 6, Map.of())
        .host("old-2", Host.Role.DESKTOP, "z2", 6, Map.of());
    cluster.submit("too-big", 13).submit("a", 12);

    assertThat(cluster.waitOf("too-big", NIGHT).reason()).isEqualTo(WaitReason.NO_SUITABLE_HOSTS);
    assertThat(cluster.start("a", NIGHT)).containsExactly("old-1", "old-2");
  }

  @Test
  void memoryLimitsTheRanksOnAHost() {
    cluster
        .dedicated("hpc-1", 8)
        .dedicated("hpc-2", 8)
        .submit("a", new Demand(8, 2L << 30, 0, Set.of(Host.Role.DEDICATED), Needs.NONE));

    assertThat(cluster.start("a", DAY)).containsExactly("hpc-1", "hpc-2");
  }

  @Test
  void podCountsOnceWhileItsAttemptLastsAndStillCountsAfterIt() {
    cluster.dedicated("hpc-1", 12).submit("a", 6).start("a", DAY);
    cluster.tenants.add(new Tenant(id("a").uid(), 1, "hpc-1", new Resources(6, 0, 0)));
    cluster.submit("b", 6).start("b", DAY);
    cluster.finish("a");

    assertThat(cluster.submit("c", 1).waitOf("c", DAY).reason())
        .isEqualTo(WaitReason.DEDICATED_BUSY);
  }

  @Test
  void desktopsAreKeptForTheFirstJobUntilTheirNodesAreOpenAndHaveThePolicy() {
    cluster.desktops(3).submit("first", 12).submit("small", 1);
    cluster.plan(NIGHT);
    cluster.hosts.compute(
        "ws-3",
        (name, host) ->
            new Host(name, host.role(), host.labels(), host.machine(), null, false, null));

    Map<JobId, Verdict> verdicts = cluster.firstPlan(NIGHT).jobs();

    assertThat(((Verdict.Wait) verdicts.get(id("first"))).reason())
        .isEqualTo(WaitReason.DESKTOPS_OPENING);
    assertThat(verdicts.get(id("small"))).isInstanceOf(Verdict.Wait.class);
  }

  @Test
  void gangsOnOneLeaderHostNeverShareAPort() {
    cluster.ports = new Ports.Range(23_000, 23_019);
    cluster.dedicated("hpc-1", 12).submit("a", 1).submit("c", 1).submit("e", 1);
    cluster.start("a", DAY);
    cluster.start("c", DAY);

    assertThat(cluster.active)
        .extracting(job -> job.placement().port())
        .containsExactlyInAnyOrder(23_000, 23_001);
    assertThat(cluster.waitOf("e", DAY).message()).contains("port");
  }

  @Test
  void nextAttemptGetsAnotherPort() {
    cluster.dedicated("hpc-1", 12).submit("a", 1).start("a", DAY);
    int first = cluster.active.get(0).placement().port();
    cluster.sendBack("a", null);
    cluster.start("a", DAY);

    assertThat(cluster.active.get(0).placement().port()).isNotEqualTo(first);
  }
}
