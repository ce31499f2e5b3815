package io.nightgrid.core.scheduling;

import static io.nightgrid.core.scheduling.Cluster.NIGHT;
import static io.nightgrid.core.scheduling.Cluster.id;
import static io.nightgrid.core.scheduling.Cluster.pool;
import static org.assertj.core.api.Assertions.assertThat;

import io.nightgrid.core.model.Host;
import io.nightgrid.core.model.JobId;
import io.nightgrid.core.model.LicensePool;
import io.nightgrid.core.model.Licenses;
import io.nightgrid.core.model.SolverRules;
import io.nightgrid.core.model.Verdict;
import io.nightgrid.core.model.WaitingJob;
import io.nightgrid.protocol.order.GangOrder;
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
    Cluster cluster = randomCluster(new Random(seed));
    Plan plan = cluster.plan(NIGHT);

    var ranksOn = new HashMap<Host, List<Integer>>();
    for (WaitingJob job : cluster.waiting) {
      assertThat(plan.jobs()).containsKey(job.id());
      if (plan.jobs().get(job.id()) instanceof Verdict.Start start) {
        List<GangOrder.Member> members = start.placement().members();
        assertThat(members.stream().mapToInt(GangOrder.Member::ranks).sum())
            .isEqualTo(job.demand().ranks());
        for (GangOrder.Member member : members) {
          Host host = cluster.hosts.get(member.node());
          assertThat(host.unfit()).isNull();
          assertThat(host.cordoned()).isFalse();
          assertThat(host.machine().type()).isEqualTo(start.placement().machineType());
          assertThat(host.labels().get("pool")).isEqualTo(start.placement().pool());
          ranksOn.computeIfAbsent(host, key -> new ArrayList<>()).add(member.ranks());
        }
      }
    }
    assertThat(ranksOn.values().stream().flatMap(List::stream).mapToInt(Integer::intValue).sum())
        .isLessThanOrEqualTo(cluster.licenses.get("dyna").total());
    ranksOn.forEach(
        (host, shares) -> {
          assertThat(shares.stream().mapToInt(Integer::intValue).sum())
              .isLessThanOrEqualTo(host.machine().allocatable().cores());
          assertThat(host.role() == Host.Role.DEDICATED || shares.size() == 1).isTrue();
        });
  }

  @Property(seed = "3", tries = 100)
  void planDoesNotDependOnTheOrderOfTheSnapshot(@ForAll long seed) {
    var random = new Random(seed);
    Cluster cluster = randomCluster(random);
    Plan plan = cluster.plan(NIGHT);

    var hosts = new ArrayList<>(cluster.hosts.values());
    Collections.shuffle(hosts, random);
    cluster.hosts.clear();
    hosts.forEach(host -> cluster.hosts.put(host.name(), host));
    Collections.shuffle(cluster.waiting, random);
    Collections.shuffle(cluster.pools, random);

    assertThat(cluster.plan(NIGHT)).isEqualTo(plan);
  }

  @Test
  void fullSiteStartsAsManyGangsAsItHasRoomFor() {
    Cluster cluster = new Cluster().desktops(1500);
    IntStream.range(0, 10_000).forEach(number -> cluster.submit("job-" + number, 12));

    Map<JobId, Verdict> verdicts = cluster.plan(NIGHT).jobs();

    assertThat(verdicts.values().stream().filter(Verdict.Start.class::isInstance)).hasSize(500);
    assertThat(verdicts.get(id("job-499"))).isInstanceOf(Verdict.Start.class);
  }

  private static Cluster randomCluster(Random random) {
    var cluster = new Cluster();
    cluster.pools.clear();
    cluster.licenses.put("dyna", new LicensePool(random.nextInt(150), null, null));
    cluster.solvers.put("lammps", new SolverRules(true, false, new Licenses("dyna", 1)));
    cluster.writers = 1 + random.nextInt(20);
    for (String pool : List.of("east", "west")) {
      cluster.pools.add(pool(pool, Map.of("pool", pool), random.nextInt(12)));
    }
    for (int number = 0; number < 30; number++) {
      boolean desktop = random.nextInt(4) > 0;
      cluster.host(
          "host-" + number,
          desktop ? Host.Role.DESKTOP : Host.Role.DEDICATED,
          "type-" + random.nextInt(2),
          1 + random.nextInt(12),
          desktop ? Map.of("pool", random.nextBoolean() ? "east" : "west") : Map.of());
      if (random.nextInt(5) == 0) {
        cluster.unfit("host-" + number);
      }
      cluster.submit(
          Order.job("job-" + number, 1 + random.nextInt(20))
              .team("team-" + random.nextInt(3))
              .minutes(1 + random.nextInt(300)));
    }
    return cluster;
  }
}
