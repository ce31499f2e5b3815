package io.nightgrid.scheduler.model.job;

import static org.assertj.core.api.Assertions.assertThat;

import io.nightgrid.scheduler.model.site.QueueRules;
import java.time.Duration;
import java.util.List;
import org.jspecify.annotations.Nullable;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

class QueueChoiceTest {
  private static final List<QueueRules> QUEUES =
      List.of(
          queue("grid-1nw", 168, 240),
          queue("grid-1nh", 1, 2),
          queue("grid-1nd", 24, 36),
          queue("grid-8nh", 8, 12));

  @ParameterizedTest
  @CsvSource({
    "1, 2, grid-1nh",
    "2, 1, grid-8nh",
    "1, 13, grid-1nd",
    "24, , grid-1nd",
    ", 3, grid-8nh",
    "1, 999, grid-1nw",
    "999, 1, grid-1nw",
    ", , grid-1nw"
  })
  void jobGetsTheShortestQueueThatIsEnoughOrElseTheLargest(Integer cpu, Integer run, String name) {
    assertThat(QueueChoice.fitting(QUEUES, hours(cpu), hours(run)))
        .map(QueueRules::name)
        .contains(name);
  }

  @Test
  void queueWithoutLimitsIsTheLargest() {
    var queues = List.of(queue("any", null, null), queue("short", 1, 1));

    assertThat(QueueChoice.fitting(queues, hours(1), null)).contains(queues.get(1));
    assertThat(QueueChoice.fitting(queues, hours(2), null)).contains(queues.get(0));
  }

  @Test
  void nameAsLsfSpellsItFindsTheQueue() {
    assertThat(QueueChoice.named(QUEUES, "Grid_1nd")).map(QueueRules::name).contains("grid-1nd");
    assertThat(QueueChoice.named(QUEUES, "grid")).isEmpty();
  }

  private static QueueRules queue(String name, @Nullable Integer cpu, @Nullable Integer run) {
    return new QueueRules(name, 0, hours(cpu), hours(run), null);
  }

  private static @Nullable Duration hours(@Nullable Integer hours) {
    return hours == null ? null : Duration.ofHours(hours);
  }
}
