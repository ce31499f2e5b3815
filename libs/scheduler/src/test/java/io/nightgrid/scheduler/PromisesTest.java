package io.nightgrid.scheduler;

import static io.nightgrid.scheduler.TestSite.NIGHT;
import static io.nightgrid.scheduler.TestSite.id;
import static io.nightgrid.scheduler.TestSite.pool;
import static org.assertj.core.api.Assertions.assertThat;

import io.nightgrid.protocol.order.GangOrder;
import io.nightgrid.scheduler.model.job.JobId;
import io.nightgrid.scheduler.model.job.SchedulingDecision;
import io.nightgrid.scheduler.model.job.WaitingJob;
import io.nightgrid.scheduler.model.plan.SchedulingPlan;
import io.nightgrid.scheduler.model.site.LicensePool;
import io.nightgrid.scheduler.model.site.LicenseSeats;
import io.nightgrid.scheduler.model.site.SchedulableHost;
import java.util.ArrayList;
import java.util.Collections;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Random;
import java.util.stream.IntStream;
import net.jqwik.api.ForAll;
import net.jqwik.api.Property;
import org.junit.jupiter.api.Test;

class PromisesTest {
  @Property(seed = "2", tries = 200)
  void gangsAreWholeOfOneKindAndNeverShareWhatAHostLacks(@ForAll long seed) {
    TestSite site = randomCluster(new Random(seed));
    SchedulingPlan plan = site.plan(NIGHT);

    var ranksOn = new HashMap<SchedulableHost, List<Integer>>();
    for (WaitingJob job : site.waiting) {
      assertThat(plan.jobs()).containsKey(job.id());
      if (plan.jobs().get(job.id()) instanceof SchedulingDecision.Start start) {
        List<GangOrder.Member> members = start.placement().members();
        assertThat(members.stream().mapToInt(GangOrder.Member::ranks).sum())
            .isEqualTo(job.request().ranks());
        for (GangOrder.Member member : members) {
          SchedulableHost host = site.hosts.get(member.node());
          assertThat(host.unfitReason()).isNull();
          assertThat(host.cordoned()).isFalse();
          assertThat(host.machine().type()).isEqualTo(start.placement().machineType());
          assertThat(host.labels().get("pool")).isEqualTo(start.placement().pool());
          ranksOn.computeIfAbsent(host, key -> new ArrayList<>()).add(member.ranks());
        }
      }
    }
    assertThat(ranksOn.values().stream().flatMap(List::stream).mapToInt(Integer::intValue).sum())
        .isLessThanOrEqualTo(site.licenses.get("dyna").total());
    ranksOn.forEach(
        (host, shares) -> {
          assertThat(shares.stream().mapToInt(Integer::intValue).sum())
              .isLessThanOrEqualTo(host.machine().allocatable().cores());
          assertThat(host.role() == SchedulableHost.Role.DEDICATED || shares.size() == 1).isTrue();
        });
  }

  @Property(seed = "3", tries = 100)
  void planDoesNotDependOnTheOrderOfTheSnapshot(@ForAll long seed) {
    var random = new Random(seed);
    TestSite site = randomCluster(random);
    SchedulingPlan plan = site.plan(NIGHT);

    var hosts = new ArrayList<>(site.hosts.values());
    Collections.shuffle(hosts, random);
    site.hosts.clear();
    hosts.forEach(host -> site.hosts.put(host.name(), host));
    Collections.shuffle(site.waiting, random);
    Collections.shuffle(site.pools, random);

    assertThat(site.plan(NIGHT)).isEqualTo(plan);
  }

  @Test
  void fullSiteStartsAsManyGangsAsItHasRoomFor() {
    TestSite site = new TestSite().desktops(1500);
    IntStream.range(0, 10_000).forEach(number -> site.submit("job-" + number, 12));

    Map<JobId, SchedulingDecision> decisions = site.plan(NIGHT).jobs();

    assertThat(decisions.values().stream().filter(SchedulingDecision.Start.class::isInstance))
        .hasSize(500);
    assertThat(decisions.get(id("job-499"))).isInstanceOf(SchedulingDecision.Start.class);
  }

  private static TestSite randomCluster(Random random) {
    var site = new TestSite();
    site.pools.clear();
    site.licenses.put("dyna", new LicensePool(random.nextInt(150), null, null));
    site.solvers.put("lammps", TestSite.solver(true, false, new LicenseSeats("dyna", 1)));
    site.writers = 1 + random.nextInt(20);
    for (String pool : List.of("east", "west")) {
      site.pools.add(pool(pool, Map.of("pool", pool), random.nextInt(12)));
    }
    for (int number = 0; number < 30; number++) {
      boolean desktop = random.nextInt(4) > 0;
      site.host(
          "host-" + number,
          desktop ? SchedulableHost.Role.DESKTOP : SchedulableHost.Role.DEDICATED,
          "type-" + random.nextInt(2),
          1 + random.nextInt(12),
          desktop ? Map.of("pool", random.nextBoolean() ? "east" : "west") : Map.of());
      if (random.nextInt(5) == 0) {
        site.unfit("host-" + number);
      }
      site.submit(
          TestJob.job("job-" + number, 1 + random.nextInt(20))
              .team("team-" + random.nextInt(3))
              .minutes(1 + random.nextInt(300)));
    }
    return site;
  }
}
