package io.nightgrid.launcher.attempt.status;

import static org.assertj.core.api.Assertions.assertThat;

import io.nightgrid.protocol.report.AttemptProgress.Stage;
import java.time.Duration;
import org.junit.jupiter.api.Test;

class AttemptStatusTrackerTest {
  @Test
  void lackOfACheckpointIsToldOnlyOnceTheStoreHasBeenRead() {
    var status = new AttemptStatusTracker(Duration.ofMinutes(2));

    assertThat(status.stoppedVerdict("Stopped.").message())
        .isEqualTo("Stopped. Any checkpoint is kept for the next attempt.");
    status.enter(Stage.SOLVING);
    assertThat(status.stoppedVerdict("Stopped.").message()).contains("There is no checkpoint");
  }
}
