package io.nightgrid.core.scheduling;

import static io.nightgrid.core.scheduling.Cluster.CLOSE;
import static io.nightgrid.core.scheduling.Cluster.DAY;
import static io.nightgrid.core.scheduling.Cluster.NIGHT;
import static io.nightgrid.core.scheduling.Order.job;
import static io.nightgrid.core.scheduling.Order.script;
import static org.assertj.core.api.Assertions.assertThat;

import io.nightgrid.core.model.Demand;
import io.nightgrid.core.model.Host;
import io.nightgrid.core.model.Needs;
import io.nightgrid.core.model.Resources;
import io.nightgrid.core.model.SolverRules;
import io.nightgrid.core.model.Usage;
import io.nightgrid.core.model.Verdict;
import io.nightgrid.core.model.WaitReason;
import io.nightgrid.protocol.order.StopDeadlines;
import io.nightgrid.protocol.report.HostReport;
import java.time.Duration;
import java.time.Instant;
import java.time.LocalTime;
import java.time.ZoneOffset;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.Arguments;
import org.junit.jupiter.params.provider.MethodSource;

class RequirementsTest {
  private static final long GIB = 1L << 30;

  private final Cluster cluster = new Cluster();

  static Stream<Arguments> needs() {
    return Stream.of(
        Arguments.of(new Needs(GIB, null, Set.of(), 0, Map.of(), null), "1Gi of swap"),
        Arguments.of(new Needs(0, "rocky-9", Set.of(), 0, Map.of(), null), "OS rocky-9"),
        Arguments.of(new Needs(0, null, Set.of("ANSA"), 0, Map.of(), null), "software ANSA"),
        Arguments.of(new Needs(0, null, Set.of(), 100, Map.of(), null), "CPU factor of 100.0"),
        Arguments.of(new Needs(0, null, Set.of(), 0, Map.of("net", "ib"), null), "label net=ib"));
  }

  @ParameterizedTest
  @MethodSource("needs")
  void onlyHostsThatMeetARequirementAreUsedOrElseItIsNamed(Needs needs, String words) {
    cluster.host("good", Host.Role.DESKTOP, "z4", 4, Map.of("net", "ib")).dedicated("plain", 8);
    cluster.traits("good", new Host.Traits(GIB, "Rocky-9", List.of("ansa", "meta"), null));
    cluster.submit("eight", new Demand(8, 0, 0, Set.of(Host.Role.values()), needs));
    cluster.submit("four", new Demand(4, 0, 0, Set.of(Host.Role.values()), needs));

    assertThat(cluster.waitOf("eight", NIGHT).reason()).isEqualTo(WaitReason.NO_SUITABLE_HOSTS);
    assertThat(cluster.waitOf("eight", NIGHT).message()).contains(words);
    assertThat(cluster.start("four", NIGHT)).containsExactly("good");
  }

  @Test
  void scratchAndWhatOtherPodsRequestAreTakenFromAHost() {
    cluster.dedicated("hpc-1", 12).dedicated("hpc-2", 12);
    cluster.otherPods.put("hpc-1", new Resources(5, 0, 0));
    for (String name : List.of("a", "b")) {
      cluster.submit(name, new Demand(8, 0, 0, Set.of(Host.Role.values()), Needs.NONE));
    }
    for (String name : List.of("c", "d")) {
      cluster.submit(name, new Demand(1, 0, 30 * GIB, Set.of(Host.Role.values()), Needs.NONE));
    }

    assertThat(cluster.startAll(DAY)).containsExactly("a", "b", "c");
    assertThat(cluster.placement("a").hosts()).containsExactly("hpc-2");
    assertThat(cluster.placement("b").hosts()).containsExactly("hpc-1", "hpc-2");
  }

  @Test
  void pinnedJobWaitsForTheTypeThatItBeganOn() {
    cluster.solvers.put("lammps", new SolverRules(true, true, null));
    cluster.desktops(1).submit("a", 4).start("a", NIGHT);
    cluster.dedicated("hpc-1", 4).sendBack("a", null);

    assertThat(cluster.waitOf("a", CLOSE).message()).contains("machine type z4", "closed until");

    cluster.solvers.put("lammps", new SolverRules(true, false, null));
    assertThat(cluster.start("a", CLOSE)).containsExactly("hpc-1");
  }

  @Test
  void jobThatCannotCheckpointUsesDesktopsOnlyIfItsRunTimeFits() {
    cluster.desktops(4).submit(script("unknown", 4)).submit(script("days", 4).minutes(2000));
    cluster.submit(script("long", 4).minutes(591)).submit(script("fits", 4).minutes(590));

    assertThat(cluster.startAll(NIGHT)).containsExactly("fits");
    assertThat(cluster.placement("fits").terms().slot()).isNull();
    assertThat(Stream.of("unknown", "days", "long").map(job -> cluster.waitOf(job, NIGHT).reason()))
        .containsExactly(
            WaitReason.RUN_TIME_MISSING, WaitReason.WINDOW_TOO_SHORT, WaitReason.WINDOW_CLOSING);
  }

  @Test
  void restoreMustBePaidForAndAShortJobNeedsLess() {
    cluster.desktops(3).submit(job("resumed", 4).after(Usage.NONE, Duration.ofMinutes(1)));
    cluster.submit(job("fresh", 4)).submit(job("short", 4).minutes(5));

    assertThat(cluster.verdict("resumed", CLOSE.minusSeconds(50 * 60)))
        .isInstanceOf(Verdict.Start.class);
    assertThat(cluster.waitOf("resumed", CLOSE.minusSeconds(49 * 60)).reason())
        .isEqualTo(WaitReason.WINDOW_CLOSING);
    assertThat(cluster.startAll(CLOSE.minusSeconds(15 * 60))).containsExactly("short");
  }

  @Test
  void earlyRisersDesktopIsUsedLastAndLeftInTime() {
    var five =
        new Host.Traits(
            0, "", List.of(), new HostReport.FreeBy(LocalTime.of(5, 0), ZoneOffset.UTC));
    Instant early = CLOSE.minusSeconds(3600);
    cluster.desktops(2).traits("ws-1", five).submit("a", 4).submit("b", 4);

    assertThat(cluster.waitOf("b", early).reason()).isEqualTo(WaitReason.NOT_ENOUGH_IDLE_HOSTS);
    cluster.startAll(NIGHT);
    assertThat(cluster.placement("a").hosts()).containsExactly("ws-2");
    assertThat(cluster.placement("b").departure())
        .isEqualTo(new StopDeadlines(early.minusSeconds(600), early));

    cluster.traits("ws-2", five);
    assertThat(cluster.verdict("a", NIGHT)).isEqualTo(new Verdict.Continue(1, early, Set.of()));
  }
}
