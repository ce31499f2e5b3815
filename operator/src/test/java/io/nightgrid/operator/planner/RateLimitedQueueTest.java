package io.nightgrid.operator.planner;

import static org.assertj.core.api.Assertions.assertThat;

import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;

class RateLimitedQueueTest {
  private final RateLimitedQueue<Integer> queue = new RateLimitedQueue<>();

  @Test
  void everyItemComesOnceAndInOrderAFewAtATime() {
    IntStream.range(0, 30).forEach(item -> queue.add(item % 12));

    assertThat(queue.tick()).containsExactly(0, 1, 2, 3, 4, 5, 6, 7, 8, 9);
    assertThat(queue.tick()).containsExactly(10, 11);
    assertThat(queue.tick()).isEmpty();
  }

  @Test
  void urgentWorkSlowsItForAWhileAndNeverStopsIt() {
    IntStream.range(0, 100).forEach(queue::add);
    queue.slowDown();

    assertThat(Stream.generate(queue::tick).limit(20).toList()).allMatch(due -> due.size() == 1);
    assertThat(queue.tick()).hasSize(10);
  }
}
