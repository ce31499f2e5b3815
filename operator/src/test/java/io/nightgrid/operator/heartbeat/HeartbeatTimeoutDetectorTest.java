package io.nightgrid.operator.heartbeat;

import static org.assertj.core.api.Assertions.assertThat;

import java.time.Duration;
import org.junit.jupiter.api.Test;

class HeartbeatTimeoutDetectorTest {
  private final HeartbeatTimeoutDetector detector =
      new HeartbeatTimeoutDetector(Duration.ofNanos(10), 0);

  @Test
  void hostIsLostWhenItsLeaseStopsChangingAndIsBackWhenItChanges() {
    detector.observe("ws-1", "first", 0);
    detector.observe("ws-1", "first", 9);

    assertThat(detector.markOverdueLost(10)).isEmpty();
    assertThat(detector.markOverdueLost(11)).containsExactly("ws-1");
    assertThat(detector.observe("ws-1", "first", 12)).isFalse();
    assertThat(detector.alive("ws-1")).isFalse();
    assertThat(detector.observe("ws-1", "second", 13)).isTrue();
    assertThat(detector.alive("ws-1")).isTrue();
  }

  @Test
  void outageGivesEveryHostTheWholeTimeoutAgain() {
    detector.observe("ws-1", "first", 0);
    detector.disconnectedUntil(100);

    assertThat(detector.markOverdueLost(110)).isEmpty();
    assertThat(detector.markOverdueLost(111)).containsExactly("ws-1");
  }
}
