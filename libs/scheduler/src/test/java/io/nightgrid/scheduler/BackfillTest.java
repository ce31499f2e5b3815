package io.nightgrid.scheduler;

import static io.nightgrid.scheduler.TestJob.job;
import static io.nightgrid.scheduler.TestJob.script;
import static io.nightgrid.scheduler.TestSite.CLOSE;
import static io.nightgrid.scheduler.TestSite.DAY;
import static io.nightgrid.scheduler.TestSite.NIGHT;
import static org.assertj.core.api.Assertions.assertThat;

import io.nightgrid.protocol.order.StopDeadlines;
import io.nightgrid.scheduler.model.job.ActiveJob;
import io.nightgrid.scheduler.model.job.AttemptConstraints;
import io.nightgrid.scheduler.model.job.SchedulingDecision;
import io.nightgrid.scheduler.model.site.LicensePool;
import io.nightgrid.scheduler.model.site.LicenseSeats;
import java.time.Duration;
import java.time.Instant;
import java.util.HashMap;
import java.util.List;
import java.util.Random;
import java.util.stream.IntStream;
import net.jqwik.api.ForAll;
import net.jqwik.api.Property;
import org.junit.jupiter.api.Test;

class BackfillTest {
  private static final Instant IN_TWO_HOURS = DAY.plusSeconds(7200);

  private final TestSite site = new TestSite();

  @Test
  void onlyJobsThatLeaveInTimeBorrowReservedHosts() {
    site.dedicated("hpc-1", 12).submit(script("running", 4).minutes(120)).submit("head", 12);
    site.submit(script("unknown", 1)).submit(script("long", 1).minutes(111));
    site.submit(script("short", 1).minutes(110)).submit(job("resumable", 1).minutes(600));

    assertThat(site.startAll(DAY)).containsExactly("running", "short", "resumable");
    assertThat(site.waitOf("head", DAY).message()).contains("reserved for it");
    assertThat(site.placement("resumable").departure())
        .isEqualTo(new StopDeadlines(IN_TWO_HOURS.minusSeconds(600), IN_TWO_HOURS));
    assertThat(site.placement("resumable").terms().departureCause())
        .isEqualTo(AttemptConstraints.DepartureCause.RESERVATION);
  }

  @Test
  void borrowerIsCalledBackWhenTheJobInTheWayEndsEarly() {
    site.dedicated("hpc-1", 12).submit(script("running", 4).minutes(120)).submit("head", 12);
    site.submit("borrower", 8).startAll(DAY);
    assertThat(((SchedulingDecision.Continue) site.decision("borrower", DAY)).recalledAt())
        .isEqualTo(IN_TWO_HOURS);

    site.finish("running");

    assertThat(((SchedulingDecision.Continue) site.decision("borrower", DAY)).recalledAt())
        .isBefore(DAY);
    assertThat(site.submit("late", 1).startAll(DAY)).isEmpty();
  }

  @Test
  void nothingBorrowsWhileNobodyKnowsWhenTheHeadCanStart() {
    site.dedicated("hpc-1", 12).submit(script("running", 4)).submit("head", 12);

    assertThat(site.submit(job("tiny", 1).minutes(1)).startAll(DAY)).containsExactly("running");
  }

  @Test
  void hostsOfAnotherTypeStayInUse() {
    site.dedicated("hpc-1", 12).desktops(1).submit(script("running", 4)).submit("head", 12);

    assertThat(site.submit("small", 4).startAll(NIGHT)).containsExactly("running", "small");
    assertThat(site.placement("small").terms().borrowedFrom()).isNull();
  }

  @Test
  void desktopsAreNotKeptForAJobThatCannotStartBeforeTheClose() {
    site.desktops(3).submit(job("all-night", 4).minutes(900)).submit("head", 12);

    assertThat(site.submit("small", 4).startAll(NIGHT)).containsExactly("all-night", "small");
    assertThat(site.placement("small").departure().goneBy()).isEqualTo(CLOSE);
  }

  @Test
  void placesInAFullPoolAreKeptToo() {
    site.desktops(6).size(3).submit("a", 1).submit("b", 1).submit("c", 1).startAll(NIGHT);
    site.submit("head", 12).submit("stream", 1);

    for (String name : List.of("a", "b", "c")) {
      assertThat(site.startAll(NIGHT)).isEmpty();
      site.finish(name);
    }

    assertThat(site.startAll(NIGHT)).containsExactly("head");
  }

  /** Small jobs of all kinds never stop coming. Each ends within an hour, and by its estimate. */
  @Property(seed = "5", tries = 60)
  void streamOfSmallJobsNeverStarvesAGang(@ForAll long seed) {
    var random = new Random(seed);
    TestSite generated = randomSite(random);
    var ends = new HashMap<String, Instant>();
    int minute = 0;
    while (!ends.containsKey("gang")) {
      assertThat(minute).as("minutes until the gang starts").isLessThanOrEqualTo(5 + 60 + 5);
      Instant now = NIGHT.plusSeconds(60L * minute);
      for (ActiveJob job : List.copyOf(generated.active)) {
        StopDeadlines departure = job.placement().departure();
        if (!ends.get(job.id().name()).isAfter(now)
            || (departure != null && !departure.goneBy().isAfter(now))) {
          generated.finish(job.id().name());
        }
      }
      if (minute == 5) {
        generated.submit("gang", 12);
      }
      for (int number = 0; generated.waiting.size() < 8; number++) {
        TestJob small =
            random.nextBoolean() ? job(minute + "-" + number, 1) : script(minute + "-" + number, 1);
        generated.submit(random.nextBoolean() ? small : small.minutes(5 + random.nextInt(55)));
      }
      for (String name : generated.startAll(now)) {
        Duration stated = generated.submitted.get(name).options().runTime();
        ends.put(
            name,
            now.plusSeconds(60 + random.nextLong(stated == null ? 3540 : stated.toSeconds() - 60)));
      }
      // Those that were submitted before the gang would be ahead of it by right.
      generated.waiting.removeIf(job -> !generated.submitted.containsKey("gang"));
      minute += 5;
    }
  }

  private static TestSite randomSite(Random random) {
    var generated = new TestSite();
    boolean desktops = random.nextBoolean();
    if (desktops) {
      generated.desktops(4 + random.nextInt(4)).size(3 + random.nextInt(3));
    } else {
      IntStream.range(0, 3 + random.nextInt(3))
          .forEach(number -> generated.dedicated("hpc-" + number, 4));
    }
    if (random.nextBoolean()) {
      generated.licenses.put("dyna", new LicensePool(12 + random.nextInt(4), null, null));
      generated.solvers.put("lammps", TestSite.solver(true, false, new LicenseSeats("dyna", 1)));
    }
    return generated;
  }
}
