package io.nightgrid.scheduler;

import static io.nightgrid.scheduler.TestSite.CLOSE;
import static io.nightgrid.scheduler.TestSite.DAY;
import static io.nightgrid.scheduler.TestSite.NIGHT;
import static io.nightgrid.scheduler.TestSite.id;
import static org.assertj.core.api.Assertions.assertThat;

import io.nightgrid.protocol.order.StopDeadlines;
import io.nightgrid.scheduler.model.job.BoundJobPod;
import io.nightgrid.scheduler.model.job.HostRequirements;
import io.nightgrid.scheduler.model.job.JobId;
import io.nightgrid.scheduler.model.job.JobResourceRequest;
import io.nightgrid.scheduler.model.job.SchedulingDecision;
import io.nightgrid.scheduler.model.job.WaitReason;
import io.nightgrid.scheduler.model.site.HostResources;
import io.nightgrid.scheduler.model.site.SchedulableHost;
import io.nightgrid.scheduler.placement.GangPortAllocator;
import java.util.Map;
import java.util.Set;
import java.util.stream.IntStream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

class GangPlacementTest {
  private final TestSite site = new TestSite();

  @Test
  void jobRequeuedFromDesktopsGoesBeforeAnOlderOne() {
    site.desktops(4).size(3).dedicated("hpc-1", 12).submit("day-shift", 12).start("day-shift", DAY);
    site.submit("older", 12, SchedulableHost.Role.DEDICATED).submit("impact", 12);

    assertThat(site.start("impact", NIGHT)).containsExactly("ws-1", "ws-2", "ws-3");
    site.unfit("ws-2").requeue("impact", null);
    assertThat(site.start("impact", NIGHT)).containsExactly("ws-1", "ws-3", "ws-4");
    site.requeue("impact", null);
    site.finish("day-shift");

    assertThat(site.waitOf("older", CLOSE).reason()).isEqualTo(WaitReason.DEDICATED_BUSY);
    assertThat(site.start("impact", CLOSE)).containsExactly("hpc-1");
    assertThat(site.active.get(0).attempt()).isEqualTo(3);
  }

  @Test
  void gangHas256HostsAtMost() {
    IntStream.range(0, 300).forEach(host -> site.dedicated("hpc-" + host, 1));
    site.submit("too-wide", 257).submit("widest", 256);

    assertThat(site.waitOf("too-wide", DAY).reason()).isEqualTo(WaitReason.NO_SUITABLE_HOSTS);
    assertThat(site.waitOf("too-wide", DAY).message()).endsWith("A job has 256 hosts at most.");
    assertThat(site.start("widest", DAY)).hasSize(256);
  }

  @Test
  void dedicatedHostsComeFirstAndOnlyDesktopsHaveADeparture() {
    site.desktops(1).dedicated("hpc-1", 2).dedicated("hpc-2", 2).submit("a", 4).submit("b", 4);

    assertThat(site.start("a", NIGHT)).containsExactly("hpc-1", "hpc-2");
    assertThat(site.start("b", NIGHT)).containsExactly("ws-1");
    assertThat(site.active)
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
    site.dedicated("small", 4).dedicated("medium", 8).dedicated("large", 16).submit("a", ranks);

    assertThat(site.start("a", DAY)).containsExactly(hosts.split(" "));
  }

  @Test
  void everyMachineTypeIsTriedAndNoneIsMixed() {
    site.desktops(2)
        .host("old-1", SchedulableHost.Role.DESKTOP, "z2", 6, Map.of())
        .host("old-2", SchedulableHost.Role.DESKTOP, "z2", 6, Map.of());
    site.submit("too-big", 13).submit("a", 12);

    assertThat(site.waitOf("too-big", NIGHT).reason()).isEqualTo(WaitReason.NO_SUITABLE_HOSTS);
    assertThat(site.start("a", NIGHT)).containsExactly("old-1", "old-2");
  }

  @Test
  void memoryLimitsTheRanksOnAHost() {
    site.dedicated("hpc-1", 8)
        .dedicated("hpc-2", 8)
        .submit(
            "a",
            new JobResourceRequest(
                8, 2L << 30, 0, Set.of(SchedulableHost.Role.DEDICATED), HostRequirements.NONE, 0));

    assertThat(site.start("a", DAY)).containsExactly("hpc-1", "hpc-2");
  }

  @Test
  void podCountsOnceWhileItsAttemptLastsAndStillCountsAfterIt() {
    site.dedicated("hpc-1", 12).submit("a", 6).start("a", DAY);
    site.boundPods.add(new BoundJobPod(id("a").uid(), 1, "hpc-1", new HostResources(6, 0, 0)));
    site.submit("b", 6).start("b", DAY);
    site.finish("a");

    assertThat(site.submit("c", 1).waitOf("c", DAY).reason()).isEqualTo(WaitReason.DEDICATED_BUSY);
  }

  @Test
  void desktopsAreKeptForTheFirstJobUntilTheirNodesAreOpenAndHaveThePolicy() {
    site.desktops(3).submit("first", 12).submit("small", 1);
    site.plan(NIGHT);
    site.hosts.compute(
        "ws-3",
        (name, host) ->
            new SchedulableHost(
                name, host.role(), host.labels(), host.machine(), null, false, null));

    Map<JobId, SchedulingDecision> decisions = site.firstPlan(NIGHT).jobs();

    assertThat(((SchedulingDecision.Wait) decisions.get(id("first"))).reason())
        .isEqualTo(WaitReason.DESKTOPS_OPENING);
    assertThat(decisions.get(id("small"))).isInstanceOf(SchedulingDecision.Wait.class);
  }

  @Test
  void gangsOnOneLeaderHostNeverShareAPort() {
    site.ports = new GangPortAllocator.Range(23_000, 23_019);
    site.dedicated("hpc-1", 12).submit("a", 1).submit("c", 1).submit("e", 1);
    site.start("a", DAY);
    site.start("c", DAY);

    assertThat(site.active)
        .extracting(job -> job.placement().port())
        .containsExactlyInAnyOrder(23_000, 23_001);
    assertThat(site.waitOf("e", DAY).message()).contains("port");
  }

  @Test
  void gangThatFindsNoPortsOnASharedDesktopDoesNotBlameDedicatedHosts() {
    site.ports = new GangPortAllocator.Range(23_000, 23_019);
    site.desktops(2).submit("a", 3).start("a", NIGHT);
    site.submit("b", 5);

    assertThat(site.waitOf("b", NIGHT).reason()).isEqualTo(WaitReason.NOT_ENOUGH_IDLE_HOSTS);
    assertThat(site.waitOf("b", NIGHT).message()).contains("port");
  }

  @Test
  void nextAttemptGetsAnotherPort() {
    site.dedicated("hpc-1", 12).submit("a", 1).start("a", DAY);
    int first = site.active.get(0).placement().port();
    site.requeue("a", null);
    site.start("a", DAY);

    assertThat(site.active.get(0).placement().port()).isNotEqualTo(first);
  }
}
