package io.nightgrid.scheduler;

import static io.nightgrid.scheduler.TestSite.CLOSE;
import static io.nightgrid.scheduler.TestSite.DAY;
import static io.nightgrid.scheduler.TestSite.NIGHT;
import static org.assertj.core.api.Assertions.assertThat;

import io.nightgrid.scheduler.model.job.SchedulingDecision;
import io.nightgrid.scheduler.model.job.WaitReason;
import io.nightgrid.scheduler.model.site.QueueRules;
import io.nightgrid.scheduler.model.site.RunAsGrant;
import java.time.Duration;
import java.time.Instant;
import java.util.Map;
import java.util.function.Consumer;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.Arguments;
import org.junit.jupiter.params.provider.MethodSource;

class WaitReasonsTest {
  private final TestSite site = new TestSite().desktops(3).submit("a", 12);

  static Stream<Arguments> waits() {
    return Stream.of(
        waits("by day", DAY, given -> {}, WaitReason.WINDOW_CLOSED, "until 2027-01-12T19:00:00Z"),
        waits(
            "under 40 minutes before the close",
            CLOSE.minusSeconds(2399),
            given -> {},
            WaitReason.WINDOW_CLOSING,
            "too soon"),
        waits(
            "an owner at work",
            NIGHT,
            given -> given.unfit("ws-1"),
            WaitReason.NOT_ENOUGH_IDLE_HOSTS,
            "12 ranks"),
        waits(
            "a pool of two",
            NIGHT,
            given -> given.size(2),
            WaitReason.NO_SUITABLE_HOSTS,
            "even when idle"),
        waits(
            "no default Solver",
            NIGHT,
            given -> given.defaultSolvers.clear(),
            WaitReason.SOLVER_MISSING,
            "none is"),
        waits(
            "two default Solvers",
            NIGHT,
            given -> given.defaultSolvers.add("other"),
            WaitReason.SOLVER_MISSING,
            "several are"),
        waits(
            "the only queue unreadable",
            NIGHT,
            given -> given.queues.add(QueueRules.unreadable("long")),
            WaitReason.QUEUE_MISSING,
            "JobQueue long can't be read"),
        waits(
            "no grant", NIGHT, given -> given.grants.clear(), WaitReason.NOT_GRANTED, "user 4211"),
        waits(
            "no grant of the group",
            NIGHT,
            given -> given.grants.put("crash", RunAsGrant.of(Map.of(RunAsGrant.USERS, "4211"))),
            WaitReason.NOT_GRANTED,
            "group 300"),
        waits(
            "a damaged grant",
            NIGHT,
            given -> given.grants.put("crash", RunAsGrant.of(Map.of(RunAsGrant.USERS, "bob"))),
            WaitReason.NOT_GRANTED,
            "\"bob\""));
  }

  @ParameterizedTest(name = "{0}")
  @MethodSource("waits")
  void waitingJobSaysWhy(
      String name, Instant now, Consumer<TestSite> change, WaitReason reason, String words) {
    change.accept(site);

    assertThat(site.waitOf("a", now).reason()).isEqualTo(reason);
    assertThat(site.waitOf("a", now).message()).contains(words);
  }

  @Test
  void unreadableQueueBesideAnotherHoldsOnlyTheJobsThatNameIt() {
    site.queues.add(QueueRules.unreadable("long"));
    site.queues.add(new QueueRules("short", 0, Duration.ofHours(48), null, null));
    site.submit(TestJob.job("b", 4).queue("long"));

    assertThat(site.waitOf("b", NIGHT).message()).contains("JobQueue long can't be read");
    assertThat(site.startAll(NIGHT)).containsExactly("a");
    assertThat(site.placement("a").terms().queue()).isEqualTo("short");
  }

  @Test
  void jobStartsWhileTheShortestRunAndASlotAreLeft() {
    assertThat(site.start("a", CLOSE.minusSeconds(2400))).hasSize(3);
  }

  @Test
  void reasonStaysTheSameAsOwnersComeAndGo() {
    SchedulingDecision.Wait first = site.unfit("ws-1").waitOf("a", NIGHT);

    assertThat(site.unfit("ws-2").waitOf("a", NIGHT.plusSeconds(60))).isEqualTo(first);
  }

  @Test
  void jobBacksOffUntilItsTime() {
    site.start("a", NIGHT);
    site.requeue("a", NIGHT.plusSeconds(20));

    assertThat(site.waitOf("a", NIGHT).reason()).isEqualTo(WaitReason.BACKING_OFF);
    assertThat(site.start("a", site.plan(NIGHT).replanAt())).hasSize(3);
  }

  private static Arguments waits(
      String name, Instant now, Consumer<TestSite> change, WaitReason reason, String words) {
    return Arguments.of(name, now, change, reason, words);
  }
}
