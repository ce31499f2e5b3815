package io.nightgrid.scheduler.lifecycle;

import static org.assertj.core.api.Assertions.assertThat;

import io.nightgrid.protocol.report.AttemptOutcome;
import io.nightgrid.protocol.report.AttemptProgress;
import io.nightgrid.protocol.report.CheckpointReport;
import io.nightgrid.protocol.report.EvictionReason;
import io.nightgrid.scheduler.lifecycle.state.JobPhase;
import io.nightgrid.scheduler.lifecycle.state.JobState;
import io.nightgrid.scheduler.lifecycle.state.TerminationReason;
import io.nightgrid.scheduler.model.job.SchedulingDecision;
import java.time.Duration;
import java.time.Instant;
import org.junit.jupiter.api.Test;

class AttemptStartTest {
  private final JobFixture job = new JobFixture();

  @Test
  void attemptIsInTheStateThatIsStoredBeforeItsPodsAreMade() {
    LifecycleStep step = job.place();

    assertThat(step.state().phase()).isEqualTo(JobPhase.STARTING);
    assertThat(step.state().work().solver()).isEqualTo("lammps");
    assertThat(step.create()).containsExactly(0, 1);
  }

  @Test
  void successorMakesOnlyThePodsThatAreMissing() {
    job.place();
    job.decision = null;
    job.pod(0, ObservedGangPod.Phase.RUNNING, null, null);

    assertThat(job.step().create()).containsExactly(1);
  }

  @Test
  void podThatWasDeletedIsNeverMadeAgain() {
    job.place();
    job.pod(0, ObservedGangPod.Phase.PENDING, null, null);
    job.pods.compute(0, (index, pod) -> pod.asGone());

    assertThat(job.step().create()).isEmpty();
    assertThat(job.terminationReason()).isEqualTo(TerminationReason.POD_DELETED);
  }

  @Test
  void decisionOnAnAttemptThatHasEndedStartsNothing() {
    job.running().end(null, EvictionReason.OWNER_RETURNED);

    assertThat(job.decision).isInstanceOf(SchedulingDecision.Start.class);
    assertThat(job.step().state().phase()).isEqualTo(JobPhase.PENDING);
  }

  @Test
  void gangThatDoesNotFormInTimeIsReleasedWhole() {
    Instant deadline = job.place().recheckAt().orElseThrow();
    job.pod(0, ObservedGangPod.Phase.RUNNING, null, null);
    job.pod(1, ObservedGangPod.Phase.PENDING, null, null);
    job.now = deadline;

    assertThat(job.step().delete()).hasSize(2);
    job.end(null, EvictionReason.SETUP_FAILED);
    assertThat(job.terminationReason()).isEqualTo(TerminationReason.START_TIMED_OUT);
  }

  @Test
  void refusedGangIsReleasedAndBacksOffWithoutCountingAgainstTheJob() {
    job.place();
    job.refusal = "exceeded quota: cores";
    job.step();

    assertThat(job.state.message()).contains("exceeded quota: cores");
    assertThat(job.state.retry()).isEqualTo(new JobState.Retry(null, 0, job.now.plusSeconds(360)));
  }

  @Test
  void progressChangesTheStateOnlyByWholePercentsAndCheckpoints() {
    job.running().progress =
        new AttemptProgress(
            1,
            AttemptProgress.Stage.SOLVING,
            12.1,
            JobFixture.CLOSE,
            null,
            JobFixture.checkpoint(2, 1),
            null,
            0,
            null);
    JobState first = job.step().state();
    job.progress =
        new AttemptProgress(
            1,
            AttemptProgress.Stage.SOLVING,
            12.9,
            JobFixture.CLOSE.plusSeconds(90),
            null,
            JobFixture.checkpoint(2, 1),
            null,
            0,
            null);

    assertThat(first.work().percentDone()).isEqualTo(12);
    assertThat(first.work().checkpoint().position()).isEqualTo("step 2");
    assertThat(job.after(Duration.ofMinutes(1)).state()).isEqualTo(first);
  }

  @Test
  void reportThatLacksFieldsIsNotStored() {
    job.running()
        .end(
            JobFixture.outcome(
                AttemptOutcome.Kind.FINISHED, new CheckpointReport(1, 1, null, null, 0, null)),
            null);

    assertThat(job.state.phase()).isEqualTo(JobPhase.SUCCEEDED);
    assertThat(job.state.work().checkpoint()).isNull();
  }
}
