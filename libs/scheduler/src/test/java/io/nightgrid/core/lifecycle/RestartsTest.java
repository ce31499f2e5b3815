package io.nightgrid.core.lifecycle;

import static org.assertj.core.api.Assertions.assertThat;

import io.nightgrid.core.model.JobId;
import io.nightgrid.protocol.report.AttemptOutcome;
import java.time.Instant;
import java.util.Map;
import org.jspecify.annotations.Nullable;
import org.junit.jupiter.api.Test;

class RestartsTest {
  private final Run first = new Run();
  private final Run second = new Run();
  private Instant submitted = Run.START.minusSeconds(60);

  @Test
  void jobWaitsForTheOthersEndAndThenTakesItsSolver() {
    first.running();
    assertThat(restart("8", null).reason()).isEqualTo("AwaitingDump");

    first.end(Run.outcome(AttemptOutcome.Kind.FINISHED, null), null);
    JobState state = restart("8", null);

    assertThat(state.marks().origin()).isEqualTo("uid-first");
    assertThat(state.work().solver()).isEqualTo("lammps");
    assertThat(state.past().machineType()).isEqualTo("z4");
    assertThat(second.place().state().phase()).isEqualTo(Phase.STARTING);
  }

  @Test
  void jobThatNoDumpOfTheOtherFitsFailsAtOnceWithWhatToChange() {
    first.running();

    JobState state = restart("12", "ls-dyna");

    assertThat(state.phase()).isEqualTo(Phase.FAILED);
    assertThat(state.message()).endsWith("spec.ranks set to 8 and spec.solverName set to lammps.");
  }

  @Test
  void solverThatWritesNoDumpsIsRefused() {
    Restarts.Side script = side("first", "8", "shell", JobState.NEW);

    assertThat(Restarts.judge(script, "first", script, solver -> false))
        .isInstanceOf(Origin.Refused.class);
  }

  @Test
  void missingJobAndMissingDumpAreWaitedForWithAWarning() {
    second.origin = Restarts.judge(side("b", "8", null, second.state), "a", null, solver -> true);
    assertThat(second.step().state().message()).contains("no job named a");

    first.stop = true;
    first.step();

    assertThat(restart("8", null).message()).contains("without a dump");
    assertThat(second.state.reason()).isEqualTo("NoDump");
  }

  @Test
  void checkpointOfAFailedJobServesOnlyThoseWhoKnewOfTheFailure() {
    first.running().end(Run.outcome(AttemptOutcome.Kind.FAILED, Run.checkpoint(2, 1)), null);
    assertThat(restart("8", null).reason()).isEqualTo("NoDump");

    submitted = first.now;

    assertThat(restart("8", null).marks().origin()).isEqualTo("uid-first");
  }

  private JobState restart(String ranks, @Nullable String solver) {
    second.origin =
        Restarts.judge(
            side("second", ranks, solver, second.state),
            "first",
            side("first", "8", first.state.work().solver(), first.state),
            any -> true);
    return second.step().state();
  }

  private Restarts.Side side(String name, String ranks, @Nullable String solver, JobState state) {
    var id = new JobId("crash", name, "uid-" + name);
    return new Restarts.Side(id, submitted, solver, Map.of("spec.ranks", ranks), state);
  }
}
