package io.nightgrid.core.lifecycle;

import static org.assertj.core.api.Assertions.assertThat;

import io.nightgrid.protocol.report.AttemptOutcome;
import io.nightgrid.protocol.report.EvictionReason;
import org.junit.jupiter.api.Test;

class SuspensionTest {
  private final Run run = new Run();

  @Test
  void thirdFruitlessAttemptSuspendsTheJobUntilItsSpecIsEdited() {
    AttemptOutcome nothing = Run.outcome(AttemptOutcome.Kind.INTERRUPTED, null);
    run.running().end(nothing, null);
    assertThat(run.state.retry().notBefore()).isEqualTo(run.now.plusSeconds(120));
    run.running().end(nothing, EvictionReason.OWNER_RETURNED);
    run.running().end(nothing, null);
    assertThat(run.state.retry().notBefore()).isEqualTo(run.now.plusSeconds(240));
    run.running().end(nothing, null);

    assertThat(run.place().state().phase()).isEqualTo(Phase.SUSPENDED);
    assertThat(run.state.message()).endsWith(nothing.message());

    run.verdict = null;
    run.edited = true;
    assertThat(run.step().state().phase()).isEqualTo(Phase.PENDING);
    assertThat(run.state.retry()).isEqualTo(JobState.Retry.NONE);
  }

  @Test
  void checkpointClearsTheCount() {
    run.running().end(null, null);
    run.running().end(null, null);
    run.running().end(Run.outcome(AttemptOutcome.Kind.INTERRUPTED, Run.checkpoint(4, 3)), null);

    assertThat(run.state.retry()).isEqualTo(new JobState.Retry(run.now, 0, null));
  }

  @Test
  void suspendedJobCheckpointsRestsAndComesBack() {
    run.running().suspend = true;
    assertThat(run.step().state().phase()).isEqualTo(Phase.CHECKPOINTING);
    assertThat(run.end(Run.outcome(AttemptOutcome.Kind.STOPPED, null), null).state().phase())
        .isEqualTo(Phase.SUSPENDED);

    run.suspend = false;
    assertThat(run.step().state().phase()).isEqualTo(Phase.PENDING);
  }

  @Test
  void suspendedJobSaysWhatBecameOfItsLastCheckpoint() {
    run.running().suspend = true;
    run.step();
    run.end(Run.outcome(AttemptOutcome.Kind.STOPPED, null), null);

    assertThat(run.state.message()).startsWith("The job rests").endsWith("The leader's words.");
  }

  @Test
  void finishedJobIsNotSuspended() {
    run.running().suspend = true;

    assertThat(run.end(Run.outcome(AttemptOutcome.Kind.FINISHED, null), null).state().phase())
        .isEqualTo(Phase.SUCCEEDED);
  }

  @Test
  void historyIsBoundedAndAttemptsKeepCounting() {
    for (int night = 0; night < 25; night++) {
      run.running().end(null, EvictionReason.WINDOW_CLOSED);
    }

    assertThat(run.state.history()).hasSize(20);
    assertThat(run.state.attemptCount()).isEqualTo(25);
  }
}
