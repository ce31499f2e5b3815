package io.nightgrid.core.usage;

import static io.nightgrid.core.usage.Office.EVENING;
import static io.nightgrid.core.usage.Office.run;
import static io.nightgrid.core.usage.Office.running;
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

class ClerkTest {
  private static final long HOUR = 3600;

  private final Office office = new Office();

  @Test
  void runningAttemptIsChargedSoFarAndThenToItsOwnEnd() {
    office.look(100, running("a", 40));
    assertThat(office.statement().total()).isEqualTo(new Tally(12 * 60, 0, 0, 0));

    office.look(105, run("a", 40, 98, "Finished"));
    assertThat(office.statement().total()).isEqualTo(new Tally(12 * 58, 0, 1, 0));
  }

  @Test
  void ownerReturnLosesTheTimeSinceTheLastCheckpoint() {
    office.look(500, running("a", 0, 480));
    office.look(1000, run("a", 0, 990, "OwnerReturned", 900), run("b", 500, 600, "Failed"));

    assertThat(office.statement().byEnding())
        .containsOnly(
            entry("OwnerReturned", new Tally(0, 12 * 90, 1, 1)),
            entry("Failed", new Tally(0, 0, 1, 0)));
    assertThat(office.book().drafts().stream().flatMap(sheet -> sheet.runs().stream()))
        .first()
        .extracting(Run::checkpoints)
        .isEqualTo(List.of(EVENING + 480, EVENING + 900));
  }

  @Test
  void checkpointTimedByAWrongClockStaysWithinItsRun() {
    office.look(100, running("a", 0, 9_000_000));
    office.look(200, run("a", 0, 150, "HostLost", 9_000_000));

    assertThat(office.statement().total()).isEqualTo(new Tally(12 * 150, 0, 1, 0));
    assertThat(office.book().drafts().get(1).runs().get(0).checkpoints())
        .containsExactly(EVENING + 100);
  }

  @Test
  void jobThatVanishedUnseenIsChargedUntilItWasLastSeen() {
    office.look(100, running("a", 0));
    office.look(105);
    assertThat(office.statement().byEnding()).isEmpty();

    office.look(200);
    office.look(205, run("a", 0, 103, "Deleted"));
    assertThat(office.statement().total()).isEqualTo(new Tally(12 * 100, 0, 1, 0));
    assertThat(office.statement().byEnding()).containsOnlyKeys("Deleted");
  }

  @Test
  void nightIsSplitBetweenTheMonthsAtLocalMidnight() {
    office.look(5 * HOUR + 30, running("a", 0));
    office.look(6 * HOUR, running("a", 0));
    office.saveAndShelve();
    office.look(11 * HOUR, run("a", 0, 11 * HOUR, "WindowClosed", 11 * HOUR));

    assertThat(office.statement().byDay())
        .containsExactly(
            entry(LocalDate.of(2027, 1, 31), new Tally(12 * 5 * HOUR, 0, 0, 0)),
            entry(LocalDate.of(2027, 2, 1), new Tally(12 * 6 * HOUR, 0, 1, 0)));
    assertThat(office.shelf())
        .extracting(Shelf::name)
        .containsExactly("totals-2027-01-31-" + EVENING, "timeline-2027-01-31-" + (EVENING + 1));
  }

  @Test
  void readerOfAnOlderBookIgnoresSheetsThatWereSealedSince() {
    Book older = office.look(HOUR, running("a", 0)).book();
    office.look(6 * HOUR, running("a", 0));
    office.saveAndShelve();

    assertThat(new Statement(older.with(office.shelf())).total().coreSeconds())
        .isEqualTo(12 * HOUR);
  }

  @Test
  void newBookCountsNothingFromBeforeItBegan() {
    office.look(10, run("old", -900, -300, "Finished"), running("a", -5000));

    assertThat(office.statement().total()).isEqualTo(new Tally(12 * 10, 0, 0, 0));
  }

  @Test
  void desktopsAreCountedOnlyForTheTimeThatWasWatched() {
    var pools = Map.of("studio", Map.of("Busy", 3L, "OwnerActive", 1L));
    office.look(60, List.of(), pools);
    office.look(2 * HOUR, List.of(), pools);
    office.look(2 * HOUR + 40, List.of(), pools);

    assertThat(office.statement().desktopSeconds())
        .isEqualTo(Map.of("studio", Map.of("Busy", 300L, "OwnerActive", 100L)));
  }

  @Test
  void passingTimeIsNoNewsButIsPosted() {
    assertThat(office.look(10, running("a", 0)).news()).isTrue();

    Clerk.Step step = office.look(15, running("a", 0));

    assertThat(step.news()).isFalse();
    assertThat(step.postings()).containsExactly(new Clerk.Posting(Office.CRASH, 12 * 5, 0, null));
    assertThat(office.look(20, running("a", 0, 18)).news()).isTrue();
  }

  @Property(seed = "7", tries = 60)
  void eachSecondIsCountedOnceWhereverTheOperatorDies(@ForAll long seed)
      throws WireFormatException {
    var random = new Random(seed);
    var site = new Office();
    var truth = new ArrayList<Run>();
    for (int job = 0; job < 30; job++) {
      long from = random.nextLong(30 * HOUR);
      long to = from + random.nextLong(random.nextBoolean() ? 100 : 30 * HOUR);
      truth.add(run("job-" + job, from, to, random.nextBoolean() ? "Finished" : "OwnerReturned"));
    }

    for (long at = 0; at < 70 * HOUR; at += random.nextLong(random.nextBoolean() ? 60 : HOUR)) {
      site.look(at, seenAt(at, at - random.nextInt(30), truth), Map.of());
      switch (random.nextInt(8)) {
        case 0 -> site.crash();
        case 1 -> site.save();
        case 2, 3 -> site.saveAndShelve();
        default -> {}
      }
    }
    site.look(71 * HOUR, truth, Map.of());

    assertThat(site.statement().total())
        .isEqualTo(truth.stream().map(Run::tally).reduce(Tally.NONE, Tally::plus));
  }

  /** Returns what a cache shows that learns of ends late. */
  private static List<Run> seenAt(long at, long endsKnownUpTo, List<Run> truth) {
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
