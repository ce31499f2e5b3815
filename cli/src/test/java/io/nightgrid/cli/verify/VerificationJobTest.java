package io.nightgrid.cli.verify;

import static io.nightgrid.cli.job.SampleJobs.ended;
import static org.assertj.core.api.Assertions.assertThat;

import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

class VerificationJobTest {
  @ParameterizedTest
  @ValueSource(strings = {"Succeeded", "Failed", "Stopped", "Cancelled"})
  void jobThatHasEndedInAnyWayIsNotWaitedFor(String phase) {
    assertThat(new VerificationJob.State(ended("verify-1", "", phase)).isOver()).isTrue();
  }
}
