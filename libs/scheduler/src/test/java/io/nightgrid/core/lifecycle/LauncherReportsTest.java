package io.nightgrid.core.lifecycle;

import static org.assertj.core.api.Assertions.assertThat;

import io.nightgrid.core.model.Slot;
import io.nightgrid.core.model.Terms;
import io.nightgrid.core.model.WaitReason;
import io.nightgrid.core.model.WaitingJob.BackOff;
import io.nightgrid.protocol.report.AttemptOutcome;
import io.nightgrid.protocol.report.AttemptOutcome.Kind;
import io.nightgrid.protocol.report.AttemptProgress;
import java.time.Duration;
import java.time.Instant;
import org.jspecify.annotations.Nullable;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

/** What becomes of a job for what its launcher says of the run and of its checkpoints. */
class LauncherReportsTest {
  private static final String WHY = "Line 7 of in.lj has fix gcmc.";
  private final Run run = new Run();

  @Test
  void runThatEndsEarlySucceedsWithItsOwnReasonAndPercent() {
    run.running()
        .end(new AttemptOutcome(1, Kind.FINISHED, "Mass grew.", 0, null, null, 37, null), null);

    assertThat(run.state.phase()).isEqualTo(Phase.SUCCEEDED);
    assertThat(run.state.reason()).isEqualTo("EndedEarly");
    assertThat(run.state.work().percentDone()).isEqualTo(37);
  }

  @Test
  void lostLicenseAlwaysWaitsThoughTheAttemptSavedWork() {
    for (int attempt = 1; attempt <= 5; attempt++) {
      run.running().end(Run.outcome(Kind.LICENSE_DENIED, Run.checkpoint(attempt, attempt)), null);

      assertThat(run.state.phase()).isEqualTo(Phase.PENDING);
      assertThat(run.state.past().backOff())
          .isEqualTo(
              new BackOff(
                  run.now.plusSeconds(360), WaitReason.LICENSE_DENIED, "The leader's words."));
    }
  }

  @Test
  void changedInputRestsAtNoCostUntilTheSpecIsEdited() {
    run.running().end(Run.outcome(Kind.INPUT_CHANGED, null), null);
    run.after(Duration.ofDays(3));

    assertThat(run.state.phase()).isEqualTo(Phase.SUSPENDED);
    assertThat(run.state.reason()).isEqualTo("InputChanged");
    assertThat(run.state.message())
        .startsWith("The leader's words.")
        .endsWith("kubectl nightgrid resume front -n crash");
    assertThat(run.state.retry()).isEqualTo(JobState.Retry.NONE);

    run.verdict = null;
    run.retry = 1;
    run.edited = true;
    run.step();

    assertThat(run.state.phase()).isEqualTo(Phase.PENDING);
  }

  @Test
  void jobThatCannotCheckpointLeavesAtOnceIfItWouldOutlastTheWindow() {
    reportNoCheckpoint(Run.START.plus(Duration.ofHours(30)));
    run.end(Run.outcome(Kind.STOPPED, null), null);

    assertThat(run.ending()).isEqualTo(Ending.CANNOT_CHECKPOINT);
    assertThat(run.state.message()).contains(WHY);
    assertThat(run.state.past().whyNoCheckpoint()).isEqualTo(WHY);
    assertThat(run.state.retry().fruitless()).isZero();

    run.retry = 1;
    run.step();

    assertThat(run.state.past().whyNoCheckpoint())
        .as("once the input may have been corrected")
        .isNull();
  }

  @Test
  void jobThatCannotCheckpointAndMayFitGoesOnAndSaysWhatIsAtStake() {
    reportNoCheckpoint(null);

    assertThat(run.state.phase()).isEqualTo(Phase.RUNNING);
    assertThat(run.state.message())
        .endsWith("starts again unless it ends by 2027-01-13T05:50:00Z. " + WHY);
  }

  @ParameterizedTest
  @CsvSource({"true, PENDING", "false, SUSPENDED"})
  void onlyAJobThatSavesItselfOutlastsThreeNightsWithoutACheckpoint(
      boolean savesItself, Phase phase) {
    run.savesItself = savesItself;
    run.terms = withSlot(null);
    for (int night = 0; night < 3; night++) {
      run.now = Run.START;
      run.running().after(Duration.between(Run.START, Run.CLOSE).minus(Run.SLOT));
      run.end(Run.outcome(Kind.STOPPED, null), null);
    }

    assertThat(run.state.phase()).isEqualTo(phase);
  }

  @Test
  void problemReachesTheStatusAndOutlivesALeaderThatDies() {
    String problem = "No checkpoint has come in two intervals.";
    run.running().progress =
        new AttemptProgress(1, AttemptProgress.Stage.SOLVING, null, null, null, null, problem);
    run.step();
    assertThat(run.state.message()).endsWith(problem);

    run.end(null, null);

    assertThat(run.state.message()).endsWith(problem);
  }

  private void reportNoCheckpoint(@Nullable Instant expectedEnd) {
    run.terms = withSlot(expectedEnd);
    run.running().progress =
        new AttemptProgress(1, AttemptProgress.Stage.SOLVING, null, null, null, null, null, 0, WHY);
    run.step();
  }

  private static Terms withSlot(@Nullable Instant expectedEnd) {
    Duration every = Duration.ofMinutes(20);
    var slot = new Slot(0, Run.START, Run.START, every, Run.SLOT, every, false);
    return new Terms(null, 1, null, slot, Terms.Leave.WINDOW, expectedEnd, null, null);
  }
}
