package io.nightgrid.operator.controller.job;

import static org.assertj.core.api.Assertions.assertThat;

import io.fabric8.kubernetes.client.utils.KubernetesSerialization;
import io.nightgrid.api.v1alpha1.Condition;
import io.nightgrid.api.v1alpha1.DynaJob;
import io.nightgrid.api.v1alpha1.DynaJobStatus;
import io.nightgrid.operator.Samples;
import io.nightgrid.operator.mapping.JobStatusReader;
import io.nightgrid.scheduler.lifecycle.state.ActiveAttempt;
import io.nightgrid.scheduler.lifecycle.state.AttemptTermination;
import io.nightgrid.scheduler.lifecycle.state.EndedAttempt;
import io.nightgrid.scheduler.lifecycle.state.HostFaultReport;
import io.nightgrid.scheduler.lifecycle.state.JobAccounting;
import io.nightgrid.scheduler.lifecycle.state.JobPhase;
import io.nightgrid.scheduler.lifecycle.state.JobState;
import io.nightgrid.scheduler.lifecycle.state.LatestCheckpoint;
import io.nightgrid.scheduler.lifecycle.state.ReportedProgress;
import io.nightgrid.scheduler.lifecycle.state.TerminationReason;
import io.nightgrid.scheduler.model.job.HostLack;
import io.nightgrid.scheduler.model.site.JobTimeUsed;
import java.time.Duration;
import java.time.Instant;
import java.util.List;
import java.util.Set;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

class JobStatusBuilderTest {
  private static final Instant NOW = Samples.NOW;
  private static final JobState STOPPING =
      new JobState(
          JobPhase.CHECKPOINTING,
          "WindowClosed",
          "Closing.",
          new ActiveAttempt(
              2,
              Samples.PLACEMENT,
              NOW,
              NOW.plusSeconds(1),
              "step 5",
              new ActiveAttempt.Stop(
                  NOW.plusSeconds(2), TerminationReason.WINDOW_CLOSED, "Closing."),
              new ReportedProgress(NOW.plusSeconds(500), "The store is full.")),
          List.of(
              new EndedAttempt(
                  1,
                  List.of("ws-9"),
                  "studio",
                  NOW.minusSeconds(9),
                  new AttemptTermination(NOW, TerminationReason.HOST_LOST, "Lost.", "ws-9"),
                  "step 1",
                  "step 5")),
          new JobState.Work(
              "lammps",
              new LatestCheckpoint(3, 1, NOW, "step 5", 1234, Duration.ofMillis(61_500)),
              40,
              7,
              new JobAccounting(
                  "long",
                  "z4",
                  new JobTimeUsed(Duration.ofHours(30), Duration.ofSeconds(1_296_001))),
              "Line 7 has fix gcmc."),
          new JobState.Retry(NOW.minusSeconds(1), 2, NOW.plusSeconds(5)),
          new JobState.Markers(
              NOW.minusSeconds(7),
              3,
              "uid-of-another",
              Set.of("job/mesh:Success", "sweep/doors:Any"),
              List.of(
                  new HostFaultReport(
                      "ws-1",
                      new HostLack(HostLack.Kind.FILE_SERVER, "/proj"),
                      NOW,
                      2,
                      "start",
                      true))));

  @Test
  void stateComesBackFromTheApiServerUnchangedAndNeedsNoSecondWrite() {
    DynaJob job = Samples.job("impact");
    job.setStatus(JobStatusBuilder.of(job, STOPPING, NOW));

    DynaJob read = Samples.read(new KubernetesSerialization().asJson(job), DynaJob.class);

    assertThat(JobStatusReader.of(read.getStatus())).isEqualTo(STOPPING);
    assertThat(JobStatusBuilder.of(read, STOPPING, NOW.plusSeconds(3600)))
        .isEqualTo(read.getStatus());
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
  void oneOfTheConditionsThatFluxReadsHolds(JobPhase phase, String reason, String holds) {
    JobState state =
        new JobState(
            phase,
            reason,
            "Why.",
            null,
            List.of(),
            STOPPING.work(),
            STOPPING.retry(),
            STOPPING.markers());

    DynaJobStatus status = JobStatusBuilder.of(Samples.job("impact"), state, NOW);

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

    assertThat(JobStatusReader.of(job.getStatus())).isEqualTo(JobState.NEW);
    assertThat(JobStatusBuilder.edited(job)).isFalse();
  }

  @Test
  void newGenerationCountsAsAnEdit() {
    DynaJob job = Samples.job("impact");
    job.setStatus(JobStatusBuilder.of(job, STOPPING, NOW));
    assertThat(JobStatusBuilder.edited(job)).isFalse();

    job.getMetadata().setGeneration(2L);
    assertThat(JobStatusBuilder.edited(job)).isTrue();
  }
}
