package io.nightgrid.scheduler.lifecycle;

import static org.assertj.core.api.Assertions.assertThat;

import io.nightgrid.protocol.report.AttemptOutcome;
import io.nightgrid.protocol.report.EvictionReason;
import io.nightgrid.scheduler.lifecycle.state.JobPhase;
import io.nightgrid.scheduler.lifecycle.state.JobState;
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

    assertThat(job.state.message()).startsWith("The job rests").endsWith("The leader's words.");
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
