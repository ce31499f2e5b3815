package io.nightgrid.scheduler.lifecycle;

import static org.assertj.core.api.Assertions.assertThat;

import io.nightgrid.protocol.report.AttemptOutcome;
import io.nightgrid.scheduler.lifecycle.state.JobPhase;
import io.nightgrid.scheduler.lifecycle.state.JobState;
import io.nightgrid.scheduler.model.job.JobId;
import java.time.Instant;
import java.util.Map;
import org.jspecify.annotations.Nullable;
import org.junit.jupiter.api.Test;

class RestartSourceValidatorTest {
  private final JobFixture first = new JobFixture();
  private final JobFixture second = new JobFixture();
  private Instant submitted = JobFixture.START.minusSeconds(60);

  @Test
  void jobWaitsForTheOthersEndAndThenTakesItsSolver() {
    first.running();
    assertThat(restart("8", null).reason()).isEqualTo("AwaitingDump");

    first.end(JobFixture.outcome(AttemptOutcome.Kind.FINISHED, null), null);
    JobState state = restart("8", null);

    assertThat(state.markers().restartSourceUid()).isEqualTo("uid-first");
    assertThat(state.work().solver()).isEqualTo("lammps");
    assertThat(state.attemptHistory().machineType()).isEqualTo("z4");
    assertThat(second.place().state().phase()).isEqualTo(JobPhase.STARTING);
  }

  @Test
  void jobThatNoDumpOfTheOtherFitsFailsAtOnceWithWhatToChange() {
    first.running();

    JobState state = restart("12", "ls-dyna");

    assertThat(state.phase()).isEqualTo(JobPhase.FAILED);
    assertThat(state.message()).endsWith("spec.ranks set to 8 and spec.solverName set to lammps.");
  }

  @Test
  void solverThatWritesNoDumpsIsRefused() {
    RestartSourceValidator.Job script = side("first", "8", "shell", JobState.NEW);

    assertThat(RestartSourceValidator.validate(script, "first", script, solver -> false))
        .isInstanceOf(RestartSource.Refused.class);
  }

  @Test
  void missingJobAndMissingDumpAreWaitedForWithAWarning() {
    second.restartSource =
        RestartSourceValidator.validate(
            side("b", "8", null, second.state), "a", null, solver -> true);
    assertThat(second.step().state().message()).contains("no job named a");

    first.stop = true;
    first.step();

    assertThat(restart("8", null).message()).contains("without a dump");
    assertThat(second.state.reason()).isEqualTo("NoDump");
  }

  @Test
  void checkpointOfAFailedJobServesOnlyThoseWhoKnewOfTheFailure() {
    first
        .running()
        .end(JobFixture.outcome(AttemptOutcome.Kind.FAILED, JobFixture.checkpoint(2, 1)), null);
    assertThat(restart("8", null).reason()).isEqualTo("NoDump");

    submitted = first.now;

    assertThat(restart("8", null).markers().restartSourceUid()).isEqualTo("uid-first");
  }

  private JobState restart(String ranks, @Nullable String solver) {
    second.restartSource =
        RestartSourceValidator.validate(
            side("second", ranks, solver, second.state),
            "first",
            side("first", "8", first.state.work().solver(), first.state),
            any -> true);
    return second.step().state();
  }

  private RestartSourceValidator.Job side(
      String name, String ranks, @Nullable String solver, JobState state) {
    var id = new JobId("crash", name, "uid-" + name);
    return new RestartSourceValidator.Job(
        id, submitted, solver, Map.of("spec.ranks", ranks), state);
  }
}
