package io.nightgrid.scheduler.lifecycle;

import static org.assertj.core.api.Assertions.assertThat;

import io.nightgrid.protocol.report.AttemptOutcome;
import io.nightgrid.protocol.report.EvictionReason;
import io.nightgrid.scheduler.lifecycle.state.JobPhase;
import io.nightgrid.scheduler.lifecycle.state.TerminationReason;
import java.time.Duration;
import org.junit.jupiter.api.Test;

class JobControlFlagsTest {
  private static final AttemptOutcome SAVED =
      JobFixture.outcome(AttemptOutcome.Kind.STOPPED, JobFixture.checkpoint(4, 1));

  private final JobFixture job = new JobFixture();

  @Test
  void stoppedJobTakesALastCheckpointAndEnds() {
    job.running().stop = true;
    assertThat(job.step().delete()).hasSize(2);
    assertThat(job.state.phase()).isEqualTo(JobPhase.CHECKPOINTING);

    job.end(SAVED, null);

    assertThat(job.state.phase()).isEqualTo(JobPhase.STOPPED);
    assertThat(job.state.message()).contains("step 4").endsWith("The leader's words.");
    assertThat(job.state.markers().finishedAt()).isEqualTo(job.now);
    assertThat(job.events).endsWith("Checkpointed", "Stopped");
  }

  @Test
  void stopThatIsWithdrawnInTimeLeavesTheJobInTheQueue() {
    job.running().stop = true;
    job.step();
    job.stop = false;

    assertThat(job.end(SAVED, null).state().phase()).isEqualTo(JobPhase.PENDING);
  }

  @Test
  void jobThatFinishesWhileItIsStoppedHasSucceeded() {
    job.running().stop = true;
    job.step();

    job.end(JobFixture.outcome(AttemptOutcome.Kind.FINISHED, null), null);

    assertThat(job.state.phase()).isEqualTo(JobPhase.SUCCEEDED);
  }

  @Test
  void cancelWaitsForNoPodAndChargesTheAttempt() {
    job.running().cancel = true;
    job.stop = true;

    LifecycleStep step = job.after(Duration.ofMinutes(5));

    assertThat(step.state().phase()).isEqualTo(JobPhase.CANCELLED);
    assertThat(step.delete()).hasSize(2);
    assertThat(job.terminationReason()).isEqualTo(TerminationReason.CANCELLED);
    assertThat(job.state.work().accounting().used().runTime()).isEqualTo(Duration.ofMinutes(5));
  }

  @Test
  void cancelledStartMakesNoMorePods() {
    assertThat(job.place().create()).hasSize(2);
    job.cancel = true;

    assertThat(job.step().create()).isEmpty();
  }

  @Test
  void jobWithNoHostsEndsAtOnceAndStaysEnded() {
    job.suspend = true;
    job.step();
    job.stop = true;
    assertThat(job.step().state().message())
        .isEqualTo("The job was stopped. It has no checkpoint.");

    job.suspend = false;
    job.stop = false;
    job.edited = true;

    assertThat(job.place().state().phase()).isEqualTo(JobPhase.STOPPED);
  }

  @Test
  void eachRiseOfTheCounterRetriesOnceFromTheLastCheckpoint() {
    job.running()
        .end(JobFixture.outcome(AttemptOutcome.Kind.FAILED, JobFixture.checkpoint(4, 1)), null);

    job.retry = 1;
    job.step();
    assertThat(job.state.phase()).isEqualTo(JobPhase.PENDING);
    assertThat(job.state.message()).contains("step 4");
    assertThat(job.state.markers().finishedAt()).isNull();
    assertThat(job.state.work().exitCode()).isNull();

    job.running().end(JobFixture.outcome(AttemptOutcome.Kind.FAILED, null), null);
    assertThat(job.step().state().phase()).isEqualTo(JobPhase.FAILED);
    assertThat(job.state.attemptCount()).isEqualTo(2);
  }

  @Test
  void retryOfARunningJobDoesNotUndoALaterFailure() {
    job.running().retry = 5;
    job.step();

    job.end(JobFixture.outcome(AttemptOutcome.Kind.FAILED, null), null);
    job.retry = 0;

    assertThat(job.step().state().phase()).isEqualTo(JobPhase.FAILED);
  }

  @Test
  void retryEndsABackOffAndLeavesASuccessAlone() {
    job.running().end(null, null);
    job.retry = 1;
    assertThat(job.step().state().retry().notBefore()).isNull();

    job.running().end(JobFixture.outcome(AttemptOutcome.Kind.FINISHED, null), null);
    job.retry = 2;
    assertThat(job.step().state().phase()).isEqualTo(JobPhase.SUCCEEDED);
  }

  @Test
  void jobThatSavesNothingInThreeWholeNightsIsSuspended() {
    for (int night = 0; night < 3; night++) {
      assertThat(job.state.retry().notBefore()).isNull();
      job.running().after(Duration.ofHours(1));
      job.end(null, EvictionReason.WINDOW_CLOSED);
    }

    assertThat(job.state.phase()).isEqualTo(JobPhase.SUSPENDED);
    assertThat(job.state.reason()).isEqualTo("NoProgress");
  }
}
