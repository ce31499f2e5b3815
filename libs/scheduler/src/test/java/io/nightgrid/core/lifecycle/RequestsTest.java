package io.nightgrid.core.lifecycle;

import static org.assertj.core.api.Assertions.assertThat;

import io.nightgrid.protocol.report.AttemptOutcome;
import io.nightgrid.protocol.report.EvictionReason;
import java.time.Duration;
import org.junit.jupiter.api.Test;

class RequestsTest {
  private static final AttemptOutcome SAVED =
      Run.outcome(AttemptOutcome.Kind.STOPPED, Run.checkpoint(4, 1));

  private final Run run = new Run();

  @Test
  void stoppedJobTakesALastCheckpointAndEnds() {
    run.running().stop = true;
    assertThat(run.step().delete()).hasSize(2);
    assertThat(run.state.phase()).isEqualTo(Phase.CHECKPOINTING);

    run.end(SAVED, null);

    assertThat(run.state.phase()).isEqualTo(Phase.STOPPED);
    assertThat(run.state.message()).contains("step 4").endsWith("The leader's words.");
    assertThat(run.state.marks().finishedAt()).isEqualTo(run.now);
    assertThat(run.story).endsWith("Checkpointed", "Stopped");
  }

  @Test
  void stopThatIsWithdrawnInTimeLeavesTheJobInTheQueue() {
    run.running().stop = true;
    run.step();
    run.stop = false;

    assertThat(run.end(SAVED, null).state().phase()).isEqualTo(Phase.PENDING);
  }

  @Test
  void jobThatFinishesWhileItIsStoppedHasSucceeded() {
    run.running().stop = true;
    run.step();

    run.end(Run.outcome(AttemptOutcome.Kind.FINISHED, null), null);

    assertThat(run.state.phase()).isEqualTo(Phase.SUCCEEDED);
  }

  @Test
  void cancelWaitsForNoPodAndChargesTheAttempt() {
    run.running().cancel = true;
    run.stop = true;

    Step step = run.after(Duration.ofMinutes(5));

    assertThat(step.state().phase()).isEqualTo(Phase.CANCELLED);
    assertThat(step.delete()).hasSize(2);
    assertThat(run.ending()).isEqualTo(Ending.CANCELLED);
    assertThat(run.state.work().account().used().runTime()).isEqualTo(Duration.ofMinutes(5));
  }

  @Test
  void cancelledStartMakesNoMorePods() {
    assertThat(run.place().create()).hasSize(2);
    run.cancel = true;

    assertThat(run.step().create()).isEmpty();
  }

  @Test
  void jobWithNoHostsEndsAtOnceAndStaysEnded() {
    run.suspend = true;
    run.step();
    run.stop = true;
    assertThat(run.step().state().message())
        .isEqualTo("The job was stopped. It has no checkpoint.");

    run.suspend = false;
    run.stop = false;
    run.edited = true;

    assertThat(run.place().state().phase()).isEqualTo(Phase.STOPPED);
  }

  @Test
  void eachRiseOfTheCounterRetriesOnceFromTheLastCheckpoint() {
    run.running().end(Run.outcome(AttemptOutcome.Kind.FAILED, Run.checkpoint(4, 1)), null);

    run.retry = 1;
    run.step();
    assertThat(run.state.phase()).isEqualTo(Phase.PENDING);
    assertThat(run.state.message()).contains("step 4");
    assertThat(run.state.marks().finishedAt()).isNull();
    assertThat(run.state.work().exitCode()).isNull();

    run.running().end(Run.outcome(AttemptOutcome.Kind.FAILED, null), null);
    assertThat(run.step().state().phase()).isEqualTo(Phase.FAILED);
    assertThat(run.state.attemptCount()).isEqualTo(2);
  }

  @Test
  void retryOfARunningJobDoesNotUndoALaterFailure() {
    run.running().retry = 5;
    run.step();

    run.end(Run.outcome(AttemptOutcome.Kind.FAILED, null), null);
    run.retry = 0;

    assertThat(run.step().state().phase()).isEqualTo(Phase.FAILED);
  }

  @Test
  void retryEndsABackOffAndLeavesASuccessAlone() {
    run.running().end(null, null);
    run.retry = 1;
    assertThat(run.step().state().retry().notBefore()).isNull();

    run.running().end(Run.outcome(AttemptOutcome.Kind.FINISHED, null), null);
    run.retry = 2;
    assertThat(run.step().state().phase()).isEqualTo(Phase.SUCCEEDED);
  }

  @Test
  void jobThatSavesNothingInThreeWholeNightsRests() {
    for (int night = 0; night < 3; night++) {
      assertThat(run.state.retry().notBefore()).isNull();
      run.running().after(Duration.ofHours(1));
      run.end(null, EvictionReason.WINDOW_CLOSED);
    }

    assertThat(run.state.phase()).isEqualTo(Phase.SUSPENDED);
    assertThat(run.state.reason()).isEqualTo("NoProgress");
  }
}
