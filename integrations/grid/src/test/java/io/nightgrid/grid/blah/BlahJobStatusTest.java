package io.nightgrid.grid.blah;

import static org.assertj.core.api.Assertions.assertThat;

import com.fasterxml.jackson.databind.node.JsonNodeFactory;
import com.fasterxml.jackson.databind.node.ObjectNode;
import io.nightgrid.kubectl.ApiKind;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

class BlahJobStatusTest {
  private final ObjectNode job = JsonNodeFactory.instance.objectNode();

  @ParameterizedTest
  @CsvSource({
    "'', '', none, IDLE",
    "Pending, WindowClosed, none, IDLE",
    "Starting, Starting, none, IDLE",
    "Checkpointing, WindowClosed, none, RUNNING",
    "Running, Running, suspend, HELD",
    "Suspended, Suspended, none, IDLE",
    "Suspended, LimitReached, none, HELD",
    "Running, Running, cancel, REMOVED",
    "Succeeded, Finished, cancel, COMPLETED",
    "Stopped, Stopped, none, COMPLETED"
  })
  void phaseAndRequestGiveTheStatus(
      String phase, String reason, String request, BlahJobStatus wanted) {
    job.putObject("status").put("phase", phase).put("reason", reason);
    job.putObject("spec").put(request, true);

    assertThat(BlahJobStatus.of(ApiKind.DYNA_JOB.bind(job))).isEqualTo(wanted);
  }

  @Test
  void failureWithNoCodeIsNeverASuccessAndItsWordsStayInTheirString() {
    job.putObject("status").put("phase", "Failed").put("message", "a\";]\n\\é".repeat(300));

    assertThat(
            BlahJobStatus.classAd(
                BlahJobId.parse("dyna/20260101/ns.a.b"), ApiKind.DYNA_JOB.bind(job), true))
        .matches("\\[BatchJobId=\"ns.a.b\";JobStatus=4;ExitCode=255;ExitReason=\"[a' ]{1,400}\";]");
  }
}
