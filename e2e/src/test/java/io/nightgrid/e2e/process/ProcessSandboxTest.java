package io.nightgrid.e2e.process;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import org.junit.jupiter.api.Test;

class ProcessSandboxTest {
  @Test
  void startThatFailsPartWayStopsWhatItHadStarted() {
    var started = new ArrayList<BackgroundProcess>();

    assertThatThrownBy(
            () ->
                ProcessSandbox.createAndStart(
                    "failed-start",
                    sandbox -> {
                      started.add(sandbox.start("first", List.of("sleep", "600"), Map.of()));
                      throw new IllegalStateException("The operator is missing.");
                    }))
        .hasMessage("The operator is missing.");

    assertThat(started).singleElement().matches(process -> !process.isAlive());
  }
}
