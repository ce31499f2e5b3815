package io.nightgrid.core.scheduling;

import static io.nightgrid.core.scheduling.Cluster.DAY;
import static io.nightgrid.core.scheduling.Cluster.NIGHT;
import static io.nightgrid.core.scheduling.Order.job;
import static io.nightgrid.core.scheduling.Order.script;
import static org.assertj.core.api.Assertions.assertThat;

import io.nightgrid.core.model.Demand;
import io.nightgrid.core.model.Host;
import io.nightgrid.core.model.Needs;
import io.nightgrid.core.model.QueueRules;
import io.nightgrid.core.model.Verdict;
import io.nightgrid.core.model.WaitReason;
import java.time.Duration;
import java.time.Instant;
import java.util.List;
import java.util.Set;
import org.junit.jupiter.api.Test;

class TurnsTest {
  private final Cluster cluster = new Cluster();

  @Test
  void topJobPassesOlderOnesOfHigherPriorityAndThoseSentBack() {
    cluster.queues.add(new QueueRules("low", 0, null, null, null));
    cluster.queues.add(new QueueRules("high", 9, null, null, null));
    cluster.dedicated("hpc", 4).submit(job("back", 4).queue("high")).start("back", DAY);
    cluster.sendBack("back", null);
    cluster.submit(job("urgent", 4).queue("low").top());

    assertThat(cluster.startAll(DAY)).containsExactly("urgent");
  }

  @Test
  void sweepKeepsToItsLimitWithoutHoldingUpOthers() {
    cluster.dedicated("hpc", 16);
    for (String name : List.of("v1", "v2", "v3")) {
      cluster.submit(job(name, 1).sweep("doors", 2));
    }
    cluster.submit(job("alone", 1)).submit(job("theirs", 1).team("nvh").sweep("doors", 1));

    assertThat(cluster.startAll(DAY)).containsExactly("v1", "v2", "alone", "theirs");
    assertThat(cluster.waitOf("v3", DAY))
        .isEqualTo(
            new Verdict.Wait(WaitReason.SWEEP_FULL, "Sweep doors runs at most 2 at a time."));
    cluster.finish("v1");
    assertThat(cluster.startAll(DAY)).containsExactly("v3");
  }

  @Test
  void closingQueueStartsOnlyWhatEndsOrCanBeSavedInTime() {
    Instant closes = DAY.plus(Duration.ofHours(1));
    cluster.queues.add(new QueueRules("long", 0, null, null, null, closes));
    cluster.queues.add(new QueueRules("8nm", 0, null, Duration.ofMinutes(8), null, closes));
    cluster.queues.add(new QueueRules("other", 0, null, null, null));
    cluster
        .dedicated("hpc", 16)
        .submit(script("fits", 1).queue("long").minutes(60))
        .submit(script("overruns", 1).queue("long").minutes(61))
        .submit(script("unknown", 1).queue("long"))
        .submit(script("limited", 1).queue("8nm"))
        .submit(job("saves", 1).queue("long").minutes(600))
        .submit(script("elsewhere", 1).queue("other"));

    assertThat(cluster.waitOf("saves", closes.minusSeconds(600)).reason())
        .isEqualTo(WaitReason.QUEUE_CLOSING);
    assertThat(cluster.startAll(DAY)).containsExactly("fits", "limited", "saves", "elsewhere");
    assertThat(cluster.waitOf("overruns", DAY).reason()).isEqualTo(WaitReason.QUEUE_CLOSING);
    assertThat(((Verdict.Continue) cluster.verdict("saves", DAY)).queueCloses()).isEqualTo(closes);
    assertThat(((Verdict.Continue) cluster.verdict("elsewhere", DAY)).queueCloses()).isNull();
  }

  @Test
  void floodOfGridJobsLeavesLocalOnesTheirShare() {
    cluster.queues.add(new QueueRules("grid-1nd", 4, null, null, null));
    cluster.queues.add(new QueueRules("local", 4, null, null, null));
    cluster.shares.put("crash", 3);
    cluster.dedicated("hpc", 16);
    for (int number = 0; number < 50; number++) {
      cluster.submit(script("grid-" + number, 1).team("atlas").queue("grid_1nd"));
    }
    for (int number = 0; number < 5; number++) {
      cluster.submit(job("local-" + number, 4).queue("local"));
    }

    assertThat(cluster.startAll(DAY))
        .containsExactly("grid-0", "grid-1", "grid-2", "grid-3", "local-0", "local-1", "local-2");
  }

  @Test
  void usedUpQuotaHoldsBackTheNamespacesJobsThatAreNoSmaller() {
    Instant until = DAY.plusSeconds(360);
    cluster
        .dedicated("hpc", 32)
        .submit(job("refused", 4).refused(WaitReason.PODS_REFUSED, "exceeded quota: cpu", until))
        .submit(job("alike", 4))
        .submit(job("smaller", 2))
        .submit(job("theirs", 4).team("nvh"));

    assertThat(cluster.startAll(DAY)).containsExactly("smaller", "theirs");
    assertThat(cluster.waitOf("alike", DAY).reason()).isEqualTo(WaitReason.PODS_REFUSED);
    assertThat(cluster.startAll(until)).containsExactly("refused", "alike");
  }

  @Test
  void deniedLicenceHoldsBackOnlyThatSolverAndAPolicyOnlyThatJob() {
    Instant until = NIGHT.plusSeconds(360);
    cluster
        .dedicated("hpc", 32)
        .submit(job("denied", 4).refused(WaitReason.LICENSE_DENIED, "No seats.", until))
        .submit(job("odd", 1).refused(WaitReason.PODS_REFUSED, "A policy says no.", until))
        .submit(job("alike", 4))
        .submit(script("unlicensed", 4));

    assertThat(cluster.startAll(NIGHT)).containsExactly("unlicensed");
  }

  @Test
  void jobThatFixesItsRanksPerHostPassesOverSmallerHosts() {
    Set<Host.Role> any = Set.of(Host.Role.values());
    cluster.dedicated("small", 2).dedicated("large", 16).dedicated("medium", 4);
    cluster.submit("tiled", new Demand(7, 0, 0, any, Needs.NONE, 4)).start("tiled", DAY);

    assertThat(cluster.placement("tiled").members())
        .extracting(member -> member.node() + ":" + member.ranks())
        .containsExactly("large:4", "medium:3");
  }
}
