package io.nightgrid.launcher.attempt.execution;

import static java.time.Duration.ZERO;
import static java.time.Duration.ofHours;
import static java.time.Duration.ofMillis;
import static java.time.Duration.ofSeconds;
import static org.assertj.core.api.Assertions.assertThat;

import org.junit.jupiter.api.Test;

class SolverMonitorTest {
  @Test
  void looksThinOutToOneASecondAsTheSolverRuns() {
    assertThat(SolverMonitor.nextPause(ZERO, ofHours(1))).isEqualTo(ofMillis(50));
    assertThat(SolverMonitor.nextPause(ofSeconds(10), ofHours(1))).isEqualTo(ofMillis(500));
    assertThat(SolverMonitor.nextPause(ofHours(9), ofHours(1))).isEqualTo(ofSeconds(1));
  }

  @Test
  void checkpointIsBegunOnTimeAndFollowedClosely() {
    assertThat(SolverMonitor.nextPause(ofHours(9), ofMillis(300))).isEqualTo(ofMillis(300));
    assertThat(SolverMonitor.nextPause(ofHours(9), ofMillis(-300))).isEqualTo(ofMillis(50));
  }
}
