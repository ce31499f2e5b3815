package io.nightgrid.launcher.attempt.checkpointing;

import static org.assertj.core.api.Assertions.assertThat;

import io.nightgrid.protocol.order.CheckpointOrder;
import io.nightgrid.storage.checkpoint.CheckpointManifest;
import java.time.Duration;
import java.time.Instant;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

class CheckpointTimetableTest {
  private static final Duration EVERY = Duration.ofMinutes(20);
  private static final Duration LENGTH = Duration.ofMinutes(1);

  @ParameterizedTest
  @CsvSource({
    "19:00:00, 19:07:00",
    "19:07:00, 19:27:00",
    "23:46:59, 23:47:00",
    "05:00:00, 05:07:00"
  })
  void slotsLieWholeIntervalsBeforeAndAfterTheGivenOne(String now, String next) {
    var order = new CheckpointOrder(EVERY, LENGTH, at("21:47:00"));

    assertThat(CheckpointTimetable.nextSlotAfter(at(now), order)).isEqualTo(at(next));
  }

  @Test
  void withoutASlotTheIntervalCountsFromNow() {
    assertThat(
            CheckpointTimetable.nextSlotAfter(
                at("19:03:00"), new CheckpointOrder(EVERY, LENGTH, null)))
        .isEqualTo(at("19:23:00"));
  }

  @Test
  void peerCheckpointsFillTheTimeBetweenSlotsAndGoOnAfterTheLast() {
    var timetable = new CheckpointTimetable(stretched(), true, at("19:00:00"));

    assertThat(Stream.generate(() -> takeNext(timetable)).limit(7))
        .containsExactly(
            "19:07 peer",
            "19:27 peer",
            "19:47 store",
            "20:07 peer",
            "20:27 peer",
            "20:47 peer",
            "21:07 peer");
  }

  @Test
  void loneHostUsesOnlyItsSlotsUpToTheLast() {
    var timetable = new CheckpointTimetable(stretched(), false, at("19:00:00"));

    assertThat(takeNext(timetable)).isEqualTo("19:47 store");
    assertThat(timetable.due()).isEqualTo(Instant.MAX);
  }

  @Test
  void earlyFirstCheckpointStaysOnTheHostsAndOneThatIsLateForASlotTakesIt() {
    var timetable = new CheckpointTimetable(stretched(), true, at("19:00:00"));
    timetable.bringForward(at("19:01:00"));

    assertThat(takeNext(timetable)).isEqualTo("19:01 peer");
    assertThat(timetable.beginCheckpoint(at("19:48:00"), true))
        .isEqualTo(CheckpointManifest.Kind.CHECKPOINT);
  }

  @Test
  void dumpGoesToTheStoreAfterAFailedCheckpointOrASlotWithNoDump() {
    var timetable = new CheckpointTimetable(stretched(), true, at("19:00:00"));

    assertThat(timetable.beginCheckpoint(at("19:07:00"), false))
        .isEqualTo(CheckpointManifest.Kind.CHECKPOINT);
    assertThat(takeNext(timetable)).isEqualTo("19:27 peer");
    timetable.skip(at("19:47:00"));
    assertThat(takeNext(timetable)).isEqualTo("20:07 store");
    assertThat(takeNext(timetable)).isEqualTo("20:27 peer");
  }

  private static CheckpointOrder stretched() {
    return new CheckpointOrder(Duration.ofHours(1), LENGTH, at("21:47:00"), EVERY, at("20:00:00"));
  }

  private static String takeNext(CheckpointTimetable timetable) {
    Instant due = timetable.due();
    boolean toStore = timetable.beginCheckpoint(due, true) == CheckpointManifest.Kind.CHECKPOINT;
    return due.toString().substring(11, 16) + (toStore ? " store" : " peer");
  }

  private static Instant at(String time) {
    return Instant.parse("2026-03-03T" + time + "Z");
  }
}
