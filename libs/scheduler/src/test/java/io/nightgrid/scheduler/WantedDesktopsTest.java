package io.nightgrid.scheduler;

import static io.nightgrid.scheduler.TestJob.job;
import static io.nightgrid.scheduler.TestJob.script;
import static io.nightgrid.scheduler.TestSite.CLOSE;
import static io.nightgrid.scheduler.TestSite.DAY;
import static io.nightgrid.scheduler.TestSite.NIGHT;
import static org.assertj.core.api.Assertions.assertThat;

import io.nightgrid.scheduler.model.job.SchedulingDecision;
import io.nightgrid.scheduler.model.job.WaitReason;
import io.nightgrid.scheduler.model.plan.DesktopState;
import io.nightgrid.scheduler.model.plan.JobFindings;
import io.nightgrid.scheduler.model.site.SchedulableHost;
import java.time.Duration;
import java.time.Instant;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.stream.Collectors;
import java.util.stream.IntStream;
import org.junit.jupiter.api.Test;

class WantedDesktopsTest {
  private final TestSite site = new TestSite().desktops(6);

  @Test
  void byDayJustTheDesktopsThatTheQueueNeedsAreWantedWhoeverSitsAtThem() {
    assertThat(wanted(DAY)).isEmpty();

    site.submit("a", 12).unfit("ws-1");

    assertThat(wanted(DAY)).isEqualTo(Map.of("ws-1", CLOSE, "ws-2", CLOSE, "ws-3", CLOSE));
    site.waiting.clear();
    assertThat(wanted(DAY)).isEmpty();
  }

  @Test
  void jobsThatCannotUseDesktopsTonightWantNone() {
    site.dedicated("hpc-1", 4).submit("placed", 4).submit("huge", 100);
    site.submit("picky", 4, SchedulableHost.Role.DEDICATED).submit(script("unbounded", 4));
    site.submit(script("long", 4).minutes(800)).submit(job("later", 4).startAfter(CLOSE));

    assertThat(wanted(DAY)).isEmpty();
  }

  @Test
  void limitsOfASweepAndOfThePoolCapWhatIsWanted() {
    IntStream.range(0, 50).forEach(each -> site.submit(job("a" + each, 4).sweep("a", 3)));

    assertThat(wanted(DAY)).hasSize(3);
    site.size(2);
    assertThat(wanted(DAY)).hasSize(2);
  }

  @Test
  void jobWithAStartTimeTonightAndTheNextStageOfAChainAreExpected() {
    site.submit(job("timed", 4).startAfter(NIGHT)).submit("second", 4).submit("third", 4);
    var wait = new SchedulingDecision.Wait(WaitReason.AWAITING_JOBS, "");
    site.findings =
        new JobFindings(
            Map.of(TestSite.id("second"), wait, TestSite.id("third"), wait),
            Set.of(TestSite.id("second")),
            Map.of(),
            Map.of());

    assertThat(wanted(DAY)).hasSize(2);
  }

  @Test
  void sleepingDesktopKeepsItsMarkAndOneThatSleptWithoutAnyIsPassedOver() {
    site.submit("a", 4).plan(DAY);
    sleep("ws-1");
    sleep("ws-2");
    site.submit("b", 4);

    assertThat(wanted(DAY)).containsOnlyKeys("ws-1", "ws-3");
    assertThat(site.plan(DAY).desktops().get("ws-1").state()).isEqualTo(DesktopState.UNAVAILABLE);
    site.waiting.clear();
    assertThat(wanted(DAY)).containsOnlyKeys("ws-1");
  }

  @Test
  void estimateCountsOnDesktopsThatWillWake() {
    site.submit("a", 24).plan(DAY);
    List.copyOf(site.hosts.keySet()).forEach(this::sleep);

    assertThat(site.explain(DAY).job(TestSite.id("a"), 24, "Pending", "", "").earliestStart())
        .isEqualTo(NIGHT.minusSeconds(3600));
  }

  @Test
  void marksStayWhereTheyAreWhenABetterDesktopComesBack() {
    site.lost.add("ws-1");
    site.submit("a", 4);
    assertThat(wanted(DAY)).containsOnlyKeys("ws-2");

    site.lost.clear();

    assertThat(wanted(DAY)).containsOnlyKeys("ws-2");
  }

  @Test
  void desktopWithAJobHearsOfTheNextNightBeforeItsWindowCloses() {
    site.submit("a", 4).start("a", NIGHT);

    assertThat(wanted(NIGHT)).isEqualTo(Map.of("ws-1", CLOSE));
    assertThat(wanted(CLOSE.minusSeconds(900)))
        .isEqualTo(Map.of("ws-1", CLOSE.plus(Duration.ofDays(1))));
  }

  private void sleep(String name) {
    site.hosts.compute(name, (key, host) -> host.withUnfitReason("Sleeping"));
    site.lost.add(name);
  }

  private Map<String, Instant> wanted(Instant now) {
    return site.plan(now).desktops().entrySet().stream()
        .filter(each -> each.getValue().wantedUntil() != null)
        .collect(Collectors.toMap(Map.Entry::getKey, each -> each.getValue().wantedUntil()));
  }
}
