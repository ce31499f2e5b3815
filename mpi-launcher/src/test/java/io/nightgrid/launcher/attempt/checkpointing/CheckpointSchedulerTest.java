package io.nightgrid.launcher.attempt.checkpointing;

import static org.assertj.core.api.Assertions.assertThat;

import io.nightgrid.protocol.order.CheckpointOrder;
import java.time.Duration;
import java.time.Instant;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

class CheckpointSchedulerTest {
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

    assertThat(CheckpointScheduler.nextSlotAfter(at(now), order)).isEqualTo(at(next));
  }

  @Test
  void withoutASlotTheIntervalCountsFromNow() {
    assertThat(
            CheckpointScheduler.nextSlotAfter(
                at("19:03:00"), new CheckpointOrder(EVERY, LENGTH, null)))
        .isEqualTo(at("19:23:00"));
  }

  private static Instant at(String time) {
    return Instant.parse("2026-03-03T" + time + "Z");
  }
}
