package io.nightgrid.scheduler;

import static io.nightgrid.scheduler.TestJob.job;
import static io.nightgrid.scheduler.TestJob.script;
import static io.nightgrid.scheduler.TestSite.DAY;
import static io.nightgrid.scheduler.TestSite.NIGHT;
import static org.assertj.core.api.Assertions.assertThat;

import io.nightgrid.scheduler.model.job.HostRequirements;
import io.nightgrid.scheduler.model.job.JobResourceRequest;
import io.nightgrid.scheduler.model.job.SchedulingDecision;
import io.nightgrid.scheduler.model.job.WaitReason;
import io.nightgrid.scheduler.model.site.QueueRules;
import io.nightgrid.scheduler.model.site.SchedulableHost;
import java.time.Duration;
import java.time.Instant;
import java.util.List;
import java.util.Set;
import org.junit.jupiter.api.Test;

class SchedulingRulesTest {
  private final TestSite site = new TestSite();

  @Test
  void topJobPassesOlderOnesOfHigherPriorityAndRequeuedOnes() {
    site.queues.add(new QueueRules("low", 0, null, null, null));
    site.queues.add(new QueueRules("high", 9, null, null, null));
    site.dedicated("hpc", 4).submit(job("back", 4).queue("high")).start("back", DAY);
    site.requeue("back", null);
    site.submit(job("urgent", 4).queue("low").top());

    assertThat(site.startAll(DAY)).containsExactly("urgent");
  }

  @Test
  void sweepKeepsToItsLimitWithoutHoldingUpOthers() {
    site.dedicated("hpc", 16);
    for (String name : List.of("v1", "v2", "v3")) {
      site.submit(job(name, 1).sweep("doors", 2));
    }
    site.submit(job("alone", 1)).submit(job("theirs", 1).team("nvh").sweep("doors", 1));

    assertThat(site.startAll(DAY)).containsExactly("v1", "v2", "alone", "theirs");
    assertThat(site.waitOf("v3", DAY))
        .isEqualTo(
            new SchedulingDecision.Wait(
                WaitReason.SWEEP_FULL, "Sweep doors runs at most 2 at a time."));
    site.finish("v1");
    assertThat(site.startAll(DAY)).containsExactly("v3");
  }

  @Test
  void closingQueueStartsOnlyWhatEndsOrCanBeSavedInTime() {
    Instant closes = DAY.plus(Duration.ofHours(1));
    site.queues.add(new QueueRules("long", 0, null, null, null, closes));
    site.queues.add(new QueueRules("8nm", 0, null, Duration.ofMinutes(8), null, closes));
    site.queues.add(new QueueRules("other", 0, null, null, null));
    site.dedicated("hpc", 16)
        .submit(script("fits", 1).queue("long").minutes(60))
        .submit(script("overruns", 1).queue("long").minutes(61))
        .submit(script("unknown", 1).queue("long"))
        .submit(script("limited", 1).queue("8nm"))
        .submit(job("saves", 1).queue("long").minutes(600))
        .submit(script("elsewhere", 1).queue("other"));

    assertThat(site.waitOf("saves", closes.minusSeconds(600)).reason())
        .isEqualTo(WaitReason.QUEUE_CLOSING);
    assertThat(site.startAll(DAY)).containsExactly("fits", "limited", "saves", "elsewhere");
    assertThat(site.waitOf("overruns", DAY).reason()).isEqualTo(WaitReason.QUEUE_CLOSING);
    assertThat(((SchedulingDecision.Continue) site.decision("saves", DAY)).queueCloses())
        .isEqualTo(closes);
    assertThat(((SchedulingDecision.Continue) site.decision("elsewhere", DAY)).queueCloses())
        .isNull();
  }

  @Test
  void floodOfGridJobsLeavesLocalOnesTheirShare() {
    site.queues.add(new QueueRules("grid-1nd", 4, null, null, null));
    site.queues.add(new QueueRules("local", 4, null, null, null));
    site.shares.put("crash", 3);
    site.dedicated("hpc", 16);
    for (int number = 0; number < 50; number++) {
      site.submit(script("grid-" + number, 1).team("atlas").queue("grid_1nd"));
    }
    for (int number = 0; number < 5; number++) {
      site.submit(job("local-" + number, 4).queue("local"));
    }

    assertThat(site.startAll(DAY))
        .containsExactly("grid-0", "grid-1", "grid-2", "grid-3", "local-0", "local-1", "local-2");
  }

  @Test
  void usedUpQuotaHoldsBackTheNamespacesJobsThatAreNoSmaller() {
    Instant until = DAY.plusSeconds(360);
    site.dedicated("hpc", 32)
        .submit(job("refused", 4).refused(WaitReason.PODS_REFUSED, "exceeded quota: cpu", until))
        .submit(job("alike", 4))
        .submit(job("smaller", 2))
        .submit(job("theirs", 4).team("nvh"));

    assertThat(site.startAll(DAY)).containsExactly("smaller", "theirs");
    assertThat(site.waitOf("alike", DAY).reason()).isEqualTo(WaitReason.PODS_REFUSED);
    assertThat(site.startAll(until)).containsExactly("refused", "alike");
  }

  @Test
  void deniedLicenseHoldsBackOnlyThatSolverAndAPolicyOnlyThatJob() {
    Instant until = NIGHT.plusSeconds(360);
    site.dedicated("hpc", 32)
        .submit(job("denied", 4).refused(WaitReason.LICENSE_DENIED, "No seats.", until))
        .submit(job("odd", 1).refused(WaitReason.PODS_REFUSED, "A policy says no.", until))
        .submit(job("alike", 4))
        .submit(script("unlicensed", 4));

    assertThat(site.startAll(NIGHT)).containsExactly("unlicensed");
  }

  @Test
  void jobThatFixesItsRanksPerHostPassesOverSmallerHosts() {
    Set<SchedulableHost.Role> any = Set.of(SchedulableHost.Role.values());
    site.dedicated("small", 2).dedicated("large", 16).dedicated("medium", 4);
    site.submit("tiled", new JobResourceRequest(7, 0, 0, any, HostRequirements.NONE, 4))
        .start("tiled", DAY);

    assertThat(site.placement("tiled").members())
        .extracting(member -> member.node() + ":" + member.ranks())
        .containsExactly("large:4", "medium:3");
  }
}
