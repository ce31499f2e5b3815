package io.nightgrid.core.scheduling;

import static io.nightgrid.core.scheduling.Cluster.DAY;
import static io.nightgrid.core.scheduling.Order.job;
import static io.nightgrid.core.scheduling.Order.script;
import static org.assertj.core.api.Assertions.assertThat;

import io.nightgrid.core.model.LicensePool;
import io.nightgrid.core.model.Licenses;
import io.nightgrid.core.model.QueueRules;
import io.nightgrid.core.model.SolverRules;
import io.nightgrid.core.model.Terms;
import io.nightgrid.core.model.Usage;
import io.nightgrid.core.model.WaitReason;
import java.time.Duration;
import java.util.List;
import java.util.stream.IntStream;
import org.junit.jupiter.api.Test;

class OrderTest {
  private final Cluster cluster = new Cluster().dedicated("hpc-1", 12);

  @Test
  void priorityComesBeforeAgeAndAfterBeingSentBack() {
    cluster.queues.add(new QueueRules("low", 0, null, null, null));
    cluster.queues.add(new QueueRules("high", 4, null, null, null));
    cluster.submit(job("back", 12).queue("low")).start("back", DAY);
    cluster.submit(job("old", 12).queue("low")).submit(job("urgent", 12).queue("high"));
    cluster.sendBack("back", null);

    for (String next : List.of("back", "urgent", "old")) {
      assertThat(cluster.startAll(DAY)).containsExactly(next);
      cluster.finish(next);
    }
  }

  @Test
  void namespacesShareByWeightWhoeverSubmittedFirst() {
    cluster.shares.put("safety", 3);
    for (String team : List.of("crash", "safety")) {
      IntStream.range(0, 20).forEach(number -> cluster.submit(job(team + number, 1).team(team)));
    }

    List<String> started = cluster.startAll(DAY);

    assertThat(started)
        .hasSize(12)
        .filteredOn(name -> name.startsWith("crash"))
        .containsExactly("crash0", "crash1", "crash2");
  }

  @Test
  void jobThatCanNeverRunBlocksNobodyAndCostsItsNamespaceNothing() {
    cluster.submit("huge", 4096).submit("next", 12).submit(job("other", 12).team("safety"));

    assertThat(cluster.startAll(DAY)).containsExactly("next");
    assertThat(cluster.waitOf("huge", DAY).reason()).isEqualTo(WaitReason.NO_SUITABLE_HOSTS);
  }

  @Test
  void missingQueueIsAReasonUntilItExistsAndThenLimitsRunningJobs() {
    cluster.submit(job("a", 1).queue("grid_1nd")).submit(job("b", 1).queue("grid_1nd"));
    assertThat(cluster.waitOf("a", DAY).reason()).isEqualTo(WaitReason.QUEUE_MISSING);

    cluster.queues.add(new QueueRules("grid-1nd", 0, null, null, 1));

    assertThat(cluster.startAll(DAY)).containsExactly("a");
    assertThat(cluster.waitOf("b", DAY).reason()).isEqualTo(WaitReason.QUEUE_FULL);
  }

  @Test
  void limitsCountEarlierAttemptsAndTheHostsSpeed() {
    // The host has a CPU factor of 100.
    cluster.queues.add(new QueueRules("q", 0, Duration.ofHours(1000), Duration.ofHours(8), null));
    cluster.submit(job("by-run", 1).after(new Usage(Duration.ofHours(5), Duration.ZERO), null));
    cluster.submit(job("by-cpu", 4).after(new Usage(Duration.ZERO, Duration.ofHours(200)), null));
    cluster.submit(job("spent", 1).after(new Usage(Duration.ofHours(8), Duration.ZERO), null));

    cluster.startAll(DAY);

    assertThat(cluster.placement("by-run").departure().stopAt())
        .isEqualTo(DAY.plusSeconds(3 * 3600));
    assertThat(cluster.placement("by-cpu").departure().stopAt())
        .isEqualTo(DAY.plusSeconds(2 * 3600));
    assertThat(cluster.placement("by-cpu").terms().leaveFor()).isEqualTo(Terms.Leave.LIMIT);
    assertThat(cluster.waitOf("spent", DAY).message()).contains("8h of run time", "queue q");
  }

  @Test
  void solversShareALicencePoolAndSmallJobsDoNotPassOneThatIsShortOfSeats() {
    license(new LicensePool(8, null, null));
    cluster.submit("never", 9).submit("a", 4).submit(script("b", 3)).submit(job("c", 1));

    assertThat(cluster.startAll(DAY)).containsExactly("a");
    assertThat(cluster.waitOf("never", DAY).reason()).isEqualTo(WaitReason.TOO_FEW_LICENSES);
    assertThat(cluster.waitOf("c", DAY).reason()).isEqualTo(WaitReason.LICENSES_BUSY);

    cluster.finish("a");
    assertThat(cluster.startAll(DAY)).containsExactly("b", "c");
  }

  @Test
  void seatsThatACommandReportsAreNotGivenTwiceBeforeTheyAreCheckedOut() {
    license(new LicensePool(null, null, "No answer."));
    cluster.submit("a", 4).submit("b", 4);
    assertThat(cluster.waitOf("a", DAY).reason()).isEqualTo(WaitReason.LICENSES_UNKNOWN);

    license(new LicensePool(null, new LicensePool.Reading(5, DAY), null));
    assertThat(cluster.startAll(DAY)).containsExactly("a");
    license(new LicensePool(null, new LicensePool.Reading(5, DAY.plusSeconds(30)), null));
    assertThat(cluster.startAll(DAY.plusSeconds(30))).isEmpty();
    license(new LicensePool(null, new LicensePool.Reading(4, DAY.plusSeconds(900)), null));
    assertThat(cluster.startAll(DAY.plusSeconds(900))).containsExactly("b");
  }

  private void license(LicensePool pool) {
    cluster.licenses.put("dyna", pool);
    cluster.solvers.put("lammps", new SolverRules(true, false, new Licenses("dyna", 1)));
    cluster.solvers.put("shell", new SolverRules(false, false, new Licenses("dyna", 2)));
  }
}
