package io.nightgrid.operator.cluster;

import static org.assertj.core.api.Assertions.assertThat;

import java.time.Duration;
import org.junit.jupiter.api.Test;

class SilenceTest {
  private final Silence silence = new Silence(Duration.ofNanos(10), 0);

  @Test
  void hostIsLostWhenItsLeaseStopsChangingAndIsBackWhenItChanges() {
    silence.hear("ws-1", "first", 0);
    silence.hear("ws-1", "first", 9);

    assertThat(silence.giveUp(10)).isEmpty();
    assertThat(silence.giveUp(11)).containsExactly("ws-1");
    assertThat(silence.hear("ws-1", "first", 12)).isFalse();
    assertThat(silence.alive("ws-1")).isFalse();
    assertThat(silence.hear("ws-1", "second", 13)).isTrue();
    assertThat(silence.alive("ws-1")).isTrue();
  }

  @Test
  void outageGivesEveryHostTheWholeTimeoutAgain() {
    silence.hear("ws-1", "first", 0);
    silence.deafUntil(100);

    assertThat(silence.giveUp(110)).isEmpty();
    assertThat(silence.giveUp(111)).containsExactly("ws-1");
  }
}
