package io.nightgrid.scheduler;

import static io.nightgrid.scheduler.TestJob.job;
import static io.nightgrid.scheduler.TestSite.DAY;
import static io.nightgrid.scheduler.TestSite.NIGHT;
import static org.assertj.core.api.Assertions.assertThat;

import io.nightgrid.protocol.order.GangOrder;
import io.nightgrid.scheduler.model.job.AvoidedHosts;
import io.nightgrid.scheduler.model.job.HostRequirements;
import io.nightgrid.scheduler.model.job.JobResourceRequest;
import io.nightgrid.scheduler.model.job.SchedulingDecision;
import io.nightgrid.scheduler.model.job.WaitReason;
import io.nightgrid.scheduler.model.plan.JobFindings;
import io.nightgrid.scheduler.model.site.SchedulableHost;
import java.time.Instant;
import java.util.Map;
import java.util.Set;
import org.junit.jupiter.api.Test;

/** What keeps a job from some hosts, or from all for a time. */
class HeldJobsTest {
  private final TestSite site = new TestSite().desktops(3);

  @Test
  void jobWaitsForItsStartTimeAndThePlannerWakesForIt() {
    Instant start = NIGHT.plusSeconds(20);
    site.submit(job("a", 4).startAfter(start));

    assertThat(site.waitOf("a", NIGHT).reason()).isEqualTo(WaitReason.AWAITING_START_TIME);
    assertThat(site.plan(NIGHT).replanAt()).isEqualTo(start);
    assertThat(site.explain(NIGHT).job(TestSite.id("a"), 4, "Pending", "", "").earliestStart())
        .isEqualTo(start);
    assertThat(site.startAll(start)).containsExactly("a");
  }

  @Test
  void jobThatMayNotBeRerunGetsDesktopsOnlyIfItEndsWithinTheWindow() {
    site.submit(job("fits", 4).notRerunnable().minutes(60)).submit(job("vague", 4).notRerunnable());
    site.submit(job("late", 4).notRerunnable().minutes(620));

    assertThat(site.startAll(NIGHT)).containsExactly("fits");
    assertThat(site.waitOf("vague", NIGHT).message()).contains("spec.runTime", "spec.rerunnable");
    assertThat(site.waitOf("late", NIGHT).reason()).isEqualTo(WaitReason.WINDOW_CLOSING);
  }

  @Test
  void faultyHostIsLeftToTheJobsThatDoNotNeedWhatItLacks() {
    avoid("a", "ws-1");
    site.submit("a", 8).submit("b", 4).startAll(NIGHT);

    assertThat(site.placement("a").hosts()).containsExactly("ws-2", "ws-3");
    assertThat(site.placement("b").hosts()).containsExactly("ws-1");
  }

  @Test
  void jobThatCannotDoWithoutAFaultyHostSaysSo() {
    avoid("a", "ws-1");
    site.submit("a", 12);

    SchedulingDecision.Wait wait = site.waitOf("a", DAY);

    assertThat(wait.reason()).isEqualTo(WaitReason.HOSTS_FAULTY);
    assertThat(wait.message()).contains("lack the folder /proj");
    assertThat(site.explain(DAY).job(TestSite.id("a"), 12, "Pending", "", "").requirements())
        .last()
        .matches(step -> step.blocks() && step.text().contains("the folder /proj"));
  }

  @Test
  void hostThatHasLackedSomethingFollowsSoThatAnotherIsAsked() {
    site.submit(job("a", 12).foundFaultOn("ws-1"));

    assertThat(site.start("a", NIGHT)).containsExactly("ws-2", "ws-1", "ws-3");
  }

  @Test
  void taskIsNeverSplitOverHosts() {
    var roles = Set.of(SchedulableHost.Role.DESKTOP);
    site.submit("a", new JobResourceRequest(6, 0, 0, roles, HostRequirements.NONE, 0, 3));
    site.start("a", NIGHT);

    assertThat(site.placement("a").members()).map(GangOrder.Member::ranks).containsExactly(3, 3);
  }

  private void avoid(String job, String host) {
    var avoided = new AvoidedHosts(Set.of(host), "the folder /proj");
    site.findings =
        new JobFindings(Map.of(), Set.of(), Map.of(TestSite.id(job), avoided), Map.of());
  }
}
