package io.nightgrid.core.lifecycle;

import static org.assertj.core.api.Assertions.assertThat;

import io.nightgrid.core.model.Verdict;
import io.nightgrid.protocol.report.AttemptOutcome;
import io.nightgrid.protocol.report.AttemptProgress;
import io.nightgrid.protocol.report.CheckpointReport;
import io.nightgrid.protocol.report.EvictionReason;
import java.time.Duration;
import java.time.Instant;
import org.junit.jupiter.api.Test;

class StartTest {
  private final Run run = new Run();

  @Test
  void attemptIsInTheStateThatIsStoredBeforeItsPodsAreMade() {
    Step step = run.place();

    assertThat(step.state().phase()).isEqualTo(Phase.STARTING);
    assertThat(step.state().work().solver()).isEqualTo("lammps");
    assertThat(step.create()).containsExactly(0, 1);
  }

  @Test
  void successorMakesOnlyThePodsThatAreMissing() {
    run.place();
    run.verdict = null;
    run.pod(0, GangPod.Stage.RUNNING, null, null);

    assertThat(run.step().create()).containsExactly(1);
  }

  @Test
  void podThatWasDeletedIsNeverMadeAgain() {
    run.place();
    run.pod(0, GangPod.Stage.PENDING, null, null);
    run.pods.compute(0, (index, pod) -> pod.asGone());

    assertThat(run.step().create()).isEmpty();
    assertThat(run.ending()).isEqualTo(Ending.POD_DELETED);
  }

  @Test
  void verdictOnAnAttemptThatHasEndedStartsNothing() {
    run.running().end(null, EvictionReason.OWNER_RETURNED);

    assertThat(run.verdict).isInstanceOf(Verdict.Start.class);
    assertThat(run.step().state().phase()).isEqualTo(Phase.PENDING);
  }

  @Test
  void gangThatDoesNotFormInTimeIsReleasedWhole() {
    Instant deadline = run.place().recheckAt().orElseThrow();
    run.pod(0, GangPod.Stage.RUNNING, null, null);
    run.pod(1, GangPod.Stage.PENDING, null, null);
    run.now = deadline;

    assertThat(run.step().delete()).hasSize(2);
    run.end(null, EvictionReason.SETUP_FAILED);
    assertThat(run.ending()).isEqualTo(Ending.START_TIMED_OUT);
  }

  @Test
  void refusedGangIsReleasedAndBacksOffWithoutAStrike() {
    run.place();
    run.refusal = "exceeded quota: cores";
    run.step();

    assertThat(run.state.message()).contains("exceeded quota: cores");
    assertThat(run.state.retry()).isEqualTo(new JobState.Retry(null, 0, run.now.plusSeconds(360)));
  }

  @Test
  void progressChangesTheStateOnlyByWholePercentsAndCheckpoints() {
    run.running().progress =
        new AttemptProgress(
            1, AttemptProgress.Stage.SOLVING, 12.1, Run.CLOSE, null, Run.checkpoint(2, 1), null);
    JobState first = run.step().state();
    run.progress =
        new AttemptProgress(
            1,
            AttemptProgress.Stage.SOLVING,
            12.9,
            Run.CLOSE.plusSeconds(90),
            null,
            Run.checkpoint(2, 1),
            null);

    assertThat(first.work().percentDone()).isEqualTo(12);
    assertThat(first.work().checkpoint().position()).isEqualTo("step 2");
    assertThat(run.after(Duration.ofMinutes(1)).state()).isEqualTo(first);
  }

  @Test
  void reportThatLacksFieldsIsNotStored() {
    run.running()
        .end(
            Run.outcome(
                AttemptOutcome.Kind.FINISHED, new CheckpointReport(1, 1, null, null, 0, null)),
            null);

    assertThat(run.state.phase()).isEqualTo(Phase.SUCCEEDED);
    assertThat(run.state.work().checkpoint()).isNull();
  }
}
