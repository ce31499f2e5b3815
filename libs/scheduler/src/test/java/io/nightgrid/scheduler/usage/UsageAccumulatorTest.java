package io.nightgrid.scheduler.usage;

import static io.nightgrid.scheduler.usage.LedgerFixture.EVENING;
import static io.nightgrid.scheduler.usage.LedgerFixture.run;
import static io.nightgrid.scheduler.usage.LedgerFixture.running;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.entry;

import io.nightgrid.protocol.wire.WireFormatException;
import java.time.LocalDate;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.Random;
import net.jqwik.api.ForAll;
import net.jqwik.api.Property;
import org.junit.jupiter.api.Test;

class UsageAccumulatorTest {
  private static final long HOUR = 3600;

  private final LedgerFixture fixture = new LedgerFixture();

  @Test
  void runningAttemptIsChargedSoFarAndThenToItsOwnEnd() {
    fixture.sample(100, running("a", 40));
    assertThat(fixture.summary().total()).isEqualTo(new UsageCounters(12 * 60, 0, 0, 0));

    fixture.sample(105, run("a", 40, 98, "Finished"));
    assertThat(fixture.summary().total()).isEqualTo(new UsageCounters(12 * 58, 0, 1, 0));
  }

  @Test
  void ownerReturnLosesTheTimeSinceTheLastCheckpoint() {
    fixture.sample(500, running("a", 0, 480));
    fixture.sample(1000, run("a", 0, 990, "OwnerReturned", 900), run("b", 500, 600, "Failed"));

    assertThat(fixture.summary().byTerminationReason())
        .containsOnly(
            entry("OwnerReturned", new UsageCounters(0, 12 * 90, 1, 1)),
            entry("Failed", new UsageCounters(0, 0, 1, 0)));
    assertThat(fixture.ledger().drafts().stream().flatMap(sheet -> sheet.runs().stream()))
        .first()
        .extracting(AttemptUsageInterval::checkpoints)
        .isEqualTo(List.of(EVENING + 480, EVENING + 900));
  }

  @Test
  void checkpointTimedByAWrongClockStaysWithinItsRun() {
    fixture.sample(100, running("a", 0, 9_000_000));
    fixture.sample(200, run("a", 0, 150, "HostLost", 9_000_000));

    assertThat(fixture.summary().total()).isEqualTo(new UsageCounters(12 * 150, 0, 1, 0));
    assertThat(fixture.ledger().drafts().get(1).runs().get(0).checkpoints())
        .containsExactly(EVENING + 100);
  }

  @Test
  void jobThatVanishedUnseenIsChargedUntilItWasLastSeen() {
    fixture.sample(100, running("a", 0));
    fixture.sample(105);
    assertThat(fixture.summary().byTerminationReason()).isEmpty();

    fixture.sample(200);
    fixture.sample(205, run("a", 0, 103, "Deleted"));
    assertThat(fixture.summary().total()).isEqualTo(new UsageCounters(12 * 100, 0, 1, 0));
    assertThat(fixture.summary().byTerminationReason()).containsOnlyKeys("Deleted");
  }

  @Test
  void nightIsSplitBetweenTheMonthsAtLocalMidnight() {
    fixture.sample(5 * HOUR + 30, running("a", 0));
    fixture.sample(6 * HOUR, running("a", 0));
    fixture.saveWithSheets();
    fixture.sample(11 * HOUR, run("a", 0, 11 * HOUR, "WindowClosed", 11 * HOUR));

    assertThat(fixture.summary().byDay())
        .containsExactly(
            entry(LocalDate.of(2027, 1, 31), new UsageCounters(12 * 5 * HOUR, 0, 0, 0)),
            entry(LocalDate.of(2027, 2, 1), new UsageCounters(12 * 6 * HOUR, 0, 1, 0)));
    assertThat(fixture.storedSheets())
        .extracting(UsageRecordNaming::name)
        .containsExactly("totals-2027-01-31-" + EVENING, "timeline-2027-01-31-" + (EVENING + 1));
  }

  @Test
  void readerOfAnOlderLedgerIgnoresSheetsThatWereSealedSince() {
    UnsealedUsageLedger older = fixture.sample(HOUR, running("a", 0)).ledger();
    fixture.sample(6 * HOUR, running("a", 0));
    fixture.saveWithSheets();

    assertThat(
            new PeriodUsageSummary(older.allSheets(fixture.storedSheets())).total().coreSeconds())
        .isEqualTo(12 * HOUR);
  }

  @Test
  void newLedgerCountsNothingFromBeforeItBegan() {
    fixture.sample(10, run("old", -900, -300, "Finished"), running("a", -5000));

    assertThat(fixture.summary().total()).isEqualTo(new UsageCounters(12 * 10, 0, 0, 0));
  }

  @Test
  void desktopsAreCountedOnlyForTheTimeThatWasWatched() {
    var pools = Map.of("studio", Map.of("Busy", 3L, "OwnerActive", 1L));
    fixture.sample(60, List.of(), pools);
    fixture.sample(2 * HOUR, List.of(), pools);
    fixture.sample(2 * HOUR + 40, List.of(), pools);

    assertThat(fixture.summary().desktopSeconds())
        .isEqualTo(Map.of("studio", Map.of("Busy", 300L, "OwnerActive", 100L)));
  }

  @Test
  void passingTimeIsNotSignificantButIsCounted() {
    assertThat(fixture.sample(10, running("a", 0)).significant()).isTrue();

    UsageAccumulator.Result step = fixture.sample(15, running("a", 0));

    assertThat(step.significant()).isFalse();
    assertThat(step.increments())
        .containsExactly(new UsageAccumulator.Increment(LedgerFixture.CRASH, 12 * 5, 0, null));
    assertThat(fixture.sample(20, running("a", 0, 18)).significant()).isTrue();
  }

  @Property(seed = "7", tries = 60)
  void eachSecondIsCountedOnceWhereverTheOperatorDies(@ForAll long seed)
      throws WireFormatException {
    var random = new Random(seed);
    var site = new LedgerFixture();
    var truth = new ArrayList<AttemptUsageInterval>();
    for (int job = 0; job < 30; job++) {
      long from = random.nextLong(30 * HOUR);
      long to = from + random.nextLong(random.nextBoolean() ? 100 : 30 * HOUR);
      truth.add(run("job-" + job, from, to, random.nextBoolean() ? "Finished" : "OwnerReturned"));
    }

    for (long at = 0; at < 70 * HOUR; at += random.nextLong(random.nextBoolean() ? 60 : HOUR)) {
      site.sample(at, seenAt(at, at - random.nextInt(30), truth), Map.of());
      switch (random.nextInt(8)) {
        case 0 -> site.crash();
        case 1 -> site.save();
        case 2, 3 -> site.saveWithSheets();
        default -> {}
      }
    }
    site.sample(71 * HOUR, truth, Map.of());

    assertThat(site.summary().total())
        .isEqualTo(
            truth.stream()
                .map(AttemptUsageInterval::totals)
                .reduce(UsageCounters.NONE, UsageCounters::plus));
  }

  /** Returns what a cache shows that learns of ends late. */
  private static List<AttemptUsageInterval> seenAt(
      long at, long endsKnownUpTo, List<AttemptUsageInterval> truth) {
    return truth.stream()
        .filter(run -> run.from() <= EVENING + at)
        .map(
            run ->
                run.to() <= EVENING + endsKnownUpTo
                    ? run
                    : running(run.gang().job(), run.from() - EVENING))
        .toList();
  }
}
