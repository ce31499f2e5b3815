package io.nightgrid.launcher.attempt;

import static org.assertj.core.api.Assertions.assertThat;

import io.nightgrid.protocol.report.AttemptProgress.Stage;
import java.time.Duration;
import org.junit.jupiter.api.Test;

class StatusTest {
  @Test
  void lackOfACheckpointIsToldOnlyOnceTheStoreHasBeenRead() {
    var status = new Status(Duration.ofMinutes(2));

    assertThat(status.stopped("Stopped.").message())
        .isEqualTo("Stopped. Any checkpoint is kept for the next attempt.");
    status.enter(Stage.SOLVING);
    assertThat(status.stopped("Stopped.").message()).contains("There is no checkpoint");
  }
}
