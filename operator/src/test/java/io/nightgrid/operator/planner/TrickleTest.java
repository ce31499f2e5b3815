package io.nightgrid.operator.planner;

import static org.assertj.core.api.Assertions.assertThat;

import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;

class TrickleTest {
  private final Trickle<Integer> trickle = new Trickle<>();

  @Test
  void everyItemComesOnceAndInOrderAFewAtATime() {
    IntStream.range(0, 30).forEach(item -> trickle.add(item % 12));

    assertThat(trickle.tick()).containsExactly(0, 1, 2, 3, 4, 5, 6, 7, 8, 9);
    assertThat(trickle.tick()).containsExactly(10, 11);
    assertThat(trickle.tick()).isEmpty();
  }

  @Test
  void urgentWorkSlowsItForAWhileAndNeverStopsIt() {
    IntStream.range(0, 100).forEach(trickle::add);
    trickle.giveWay();

    assertThat(Stream.generate(trickle::tick).limit(20).toList()).allMatch(due -> due.size() == 1);
    assertThat(trickle.tick()).hasSize(10);
  }
}
