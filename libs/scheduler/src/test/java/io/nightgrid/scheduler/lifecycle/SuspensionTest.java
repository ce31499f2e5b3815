package io.nightgrid.scheduler.lifecycle;

import static org.assertj.core.api.Assertions.assertThat;

import io.nightgrid.protocol.report.AttemptOutcome;
import io.nightgrid.protocol.report.AttemptProgress;
import io.nightgrid.protocol.report.CheckpointReport;
import io.nightgrid.protocol.report.EvictionReason;
import io.nightgrid.scheduler.lifecycle.state.JobPhase;
import io.nightgrid.scheduler.lifecycle.state.JobState;
import org.jspecify.annotations.Nullable;
import org.junit.jupiter.api.Test;

class SuspensionTest {
  private final JobFixture job = new JobFixture();

  @Test
  void thirdFruitlessAttemptSuspendsTheJobUntilItsSpecIsEdited() {
    AttemptOutcome nothing = JobFixture.outcome(AttemptOutcome.Kind.INTERRUPTED, null);
    job.running().end(nothing, null);
    assertThat(job.state.retry().notBefore()).isEqualTo(job.now.plusSeconds(120));
    job.running().end(nothing, EvictionReason.OWNER_RETURNED);
    job.running().end(nothing, null);
    assertThat(job.state.retry().notBefore()).isEqualTo(job.now.plusSeconds(240));
    job.running().end(nothing, null);

    assertThat(job.place().state().phase()).isEqualTo(JobPhase.SUSPENDED);
    assertThat(job.state.message()).endsWith(nothing.message());

    job.decision = null;
    job.edited = true;
    assertThat(job.step().state().phase()).isEqualTo(JobPhase.PENDING);
    assertThat(job.state.retry()).isEqualTo(JobState.Retry.NONE);
  }

  @Test
  void checkpointClearsTheCount() {
    job.running().end(null, null);
    job.running().end(null, null);
    job.running()
        .end(
            JobFixture.outcome(AttemptOutcome.Kind.INTERRUPTED, JobFixture.checkpoint(4, 3)), null);

    assertThat(job.state.retry()).isEqualTo(new JobState.Retry(job.now, 0, null));
  }

  @Test
  void jobIsSuspendedIfNoAttemptCanResumeFromItsCheckpoints() {
    loseThreeCheckpoints();
    assertThat(job.state.phase()).isEqualTo(JobPhase.PENDING);

    runFrom(null).end(null, null);

    assertThat(job.state.reason()).isEqualTo("NoProgress");
    assertThat(job.state.message()).startsWith("3 attempts saved no work.");
  }

  @Test
  void checkpointFromWhichTheJobResumesCountsAsProgress() {
    CheckpointReport from = null;
    for (int round = 0; round < 4; round++) {
      runFrom(from).end(null, null);
      runFrom(from).end(null, null);
      runFrom(from).end(null, null);
      from = JobFixture.checkpoint(job.state.attemptCount(), job.state.attemptCount());

      assertThat(job.state.retry()).isEqualTo(new JobState.Retry(job.now, 0, null));
    }
  }

  @Test
  void runThatSavesAtTheCloseClearsTheCountOfLostCheckpoints() {
    loseThreeCheckpoints();

    runFrom(null).end(null, EvictionReason.WINDOW_CLOSED);

    assertThat(job.state.retry()).isEqualTo(new JobState.Retry(job.now, 0, null));
  }

  private void loseThreeCheckpoints() {
    for (int attempt = 1; attempt <= 3; attempt++) {
      runFrom(null).end(null, null);
    }
  }

  /** Starts an attempt from that checkpoint, and lets it commit one of its own. */
  private JobFixture runFrom(@Nullable CheckpointReport restored) {
    int attempt = job.running().state.attemptCount();
    reportSolving(restored, restored);
    reportSolving(restored, JobFixture.checkpoint(attempt, attempt));
    return job;
  }

  private void reportSolving(
      @Nullable CheckpointReport restored, @Nullable CheckpointReport latest) {
    job.progress =
        new AttemptProgress(
            1, AttemptProgress.Stage.SOLVING, null, null, restored, latest, null, 0, null);
    job.step();
  }

  @Test
  void suspendedJobCheckpointsWaitsAndComesBack() {
    job.running().suspend = true;
    assertThat(job.step().state().phase()).isEqualTo(JobPhase.CHECKPOINTING);
    assertThat(job.end(JobFixture.outcome(AttemptOutcome.Kind.STOPPED, null), null).state().phase())
        .isEqualTo(JobPhase.SUSPENDED);

    job.suspend = false;
    assertThat(job.step().state().phase()).isEqualTo(JobPhase.PENDING);
  }

  @Test
  void suspendedJobSaysWhatBecameOfItsLastCheckpoint() {
    job.running().suspend = true;
    job.step();
    job.end(JobFixture.outcome(AttemptOutcome.Kind.STOPPED, null), null);

    assertThat(job.state.message())
        .startsWith("The job is suspended")
        .endsWith("The leader's words.");
  }

  @Test
  void finishedJobIsNotSuspended() {
    job.running().suspend = true;

    assertThat(
            job.end(JobFixture.outcome(AttemptOutcome.Kind.FINISHED, null), null).state().phase())
        .isEqualTo(JobPhase.SUCCEEDED);
  }

  @Test
  void historyIsBoundedAndAttemptsKeepCounting() {
    for (int night = 0; night < 25; night++) {
      job.running().end(null, EvictionReason.WINDOW_CLOSED);
    }

    assertThat(job.state.history()).hasSize(20);
    assertThat(job.state.attemptCount()).isEqualTo(25);
  }
}
