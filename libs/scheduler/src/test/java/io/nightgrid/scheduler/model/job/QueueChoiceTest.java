package io.nightgrid.scheduler.model.job;

import static org.assertj.core.api.Assertions.assertThat;

import io.nightgrid.protocol.order.JobOrder.Checkpointing.Mode;
import io.nightgrid.scheduler.model.site.QueueRules;
import java.time.Duration;
import java.time.Instant;
import java.util.ArrayList;
import java.util.List;
import java.util.Random;
import java.util.Set;
import java.util.function.Supplier;
import net.jqwik.api.ForAll;
import net.jqwik.api.Property;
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

  @Property(seed = "1", tries = 300)
  void unreadableQueueIsChosenOnlyIfThereIsNoOther(@ForAll long seed) {
    var random = new Random(seed);
    Supplier<Integer> limit = () -> random.nextInt(3) == 0 ? null : 1 + random.nextInt(4);
    var readable = new ArrayList<QueueRules>();
    for (String name : List.of("a", "m", "z").subList(0, random.nextInt(4))) {
      readable.add(queue(name, limit.get(), limit.get()));
    }
    QueueRules unreadable = QueueRules.unreadable(random.nextBoolean() ? "b" : "y");
    var all = new ArrayList<>(readable);
    all.add(random.nextInt(all.size() + 1), unreadable);
    Duration runTime = hours(limit.get());
    Duration cpuTime = hours(limit.get());
    var options =
        new WaitingJob.SchedulingOptions(
            null, runTime, cpuTime, Duration.ofHours(1), Mode.AUTO, false, null, null, true);
    var request = new JobResourceRequest(2, 0, 0, Set.of(), HostRequirements.NONE, 0);
    var job =
        new WaitingJob(
            new JobId("crash", "a", "uid"),
            Instant.EPOCH,
            request,
            null,
            new WaitingJob.RunAs(1, 1),
            options,
            WaitingJob.AttemptHistory.NONE);

    assertThat(QueueChoice.of(all, job))
        .contains(
            QueueChoice.fitting(readable, QueueChoice.cpuTime(cpuTime, runTime, 2), runTime)
                .orElse(unreadable));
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
