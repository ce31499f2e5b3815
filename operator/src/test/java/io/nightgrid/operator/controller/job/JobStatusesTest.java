package io.nightgrid.operator.controller.job;

import static org.assertj.core.api.Assertions.assertThat;

import io.fabric8.kubernetes.client.utils.KubernetesSerialization;
import io.nightgrid.api.v1alpha1.Condition;
import io.nightgrid.api.v1alpha1.DynaJob;
import io.nightgrid.api.v1alpha1.DynaJobStatus;
import io.nightgrid.core.lifecycle.Account;
import io.nightgrid.core.lifecycle.Attempt;
import io.nightgrid.core.lifecycle.Checkpoint;
import io.nightgrid.core.lifecycle.End;
import io.nightgrid.core.lifecycle.EndedAttempt;
import io.nightgrid.core.lifecycle.Ending;
import io.nightgrid.core.lifecycle.JobState;
import io.nightgrid.core.lifecycle.Phase;
import io.nightgrid.core.lifecycle.Report;
import io.nightgrid.core.model.Usage;
import io.nightgrid.operator.Samples;
import io.nightgrid.operator.cluster.JobStates;
import java.time.Duration;
import java.time.Instant;
import java.util.List;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

class JobStatusesTest {
  private static final Instant NOW = Samples.NOW;
  private static final JobState STOPPING =
      new JobState(
          Phase.CHECKPOINTING,
          "WindowClosed",
          "Closing.",
          new Attempt(
              2,
              Samples.PLACEMENT,
              NOW,
              NOW.plusSeconds(1),
              "step 5",
              new Attempt.Stop(NOW.plusSeconds(2), Ending.WINDOW_CLOSED, "Closing."),
              new Report(NOW.plusSeconds(500), "The store is full.")),
          List.of(
              new EndedAttempt(
                  1,
                  List.of("ws-9"),
                  "studio",
                  NOW.minusSeconds(9),
                  new End(NOW, Ending.HOST_LOST, "Lost."),
                  "step 1",
                  "step 5")),
          new JobState.Work(
              "lammps",
              new Checkpoint(3, 1, NOW, "step 5", 1234, Duration.ofMillis(61_500)),
              40,
              7,
              new Account(
                  "long", "z4", new Usage(Duration.ofHours(30), Duration.ofSeconds(1_296_001))),
              "Line 7 has fix gcmc."),
          new JobState.Retry(NOW.minusSeconds(1), 2, NOW.plusSeconds(5)),
          new JobState.Marks(NOW.minusSeconds(7), 3, "uid-of-another"));

  @Test
  void stateComesBackFromTheApiServerUnchangedAndNeedsNoSecondWrite() {
    DynaJob job = Samples.job("impact");
    job.setStatus(JobStatuses.of(job, STOPPING, NOW));

    DynaJob read = Samples.read(new KubernetesSerialization().asJson(job), DynaJob.class);

    assertThat(JobStates.of(read.getStatus())).isEqualTo(STOPPING);
    assertThat(JobStatuses.of(read, STOPPING, NOW.plusSeconds(3600))).isEqualTo(read.getStatus());
  }

  @ParameterizedTest
  @CsvSource({
    "PENDING, WindowClosed, Ready",
    "PENDING, SolverMissing, Reconciling",
    "RUNNING, Running, Ready",
    "SUSPENDED, Suspended, Ready",
    "SUSPENDED, LimitReached, Stalled",
    "CANCELLED, Cancelled, Ready",
    "SUCCEEDED, Finished, Ready",
    "FAILED, Failed, Stalled"
  })
  void oneOfTheConditionsThatFluxReadsHolds(Phase phase, String reason, String holds) {
    JobState state =
        new JobState(
            phase,
            reason,
            "Why.",
            null,
            List.of(),
            STOPPING.work(),
            STOPPING.retry(),
            STOPPING.marks());

    DynaJobStatus status = JobStatuses.of(Samples.job("impact"), state, NOW);

    assertThat(status.observedGeneration()).isEqualTo(1);
    assertThat(status.conditions())
        .filteredOn(each -> List.of("Ready", "Reconciling", "Stalled").contains(each.type()))
        .filteredOn(each -> each.status().equals("True"))
        .map(Condition::type)
        .containsExactly(holds);
  }

  @Test
  void statusThatTheSchemaFillsInIsThatOfANewJob() {
    DynaJob job = Samples.job("impact");
    job.setStatus(Samples.read("{\"observedGeneration\": -1}", DynaJobStatus.class));

    assertThat(JobStates.of(job.getStatus())).isEqualTo(JobState.NEW);
    assertThat(JobStatuses.edited(job)).isFalse();
  }

  @Test
  void newGenerationCountsAsAnEdit() {
    DynaJob job = Samples.job("impact");
    job.setStatus(JobStatuses.of(job, STOPPING, NOW));
    assertThat(JobStatuses.edited(job)).isFalse();

    job.getMetadata().setGeneration(2L);
    assertThat(JobStatuses.edited(job)).isTrue();
  }
}
