package io.nightgrid.core.lifecycle;

import static org.assertj.core.api.Assertions.assertThat;

import io.nightgrid.core.model.Slot;
import io.nightgrid.core.model.Terms;
import io.nightgrid.core.model.Usage;
import io.nightgrid.core.model.Verdict;
import io.nightgrid.core.model.WaitReason;
import io.nightgrid.core.model.WaitingJob;
import io.nightgrid.protocol.report.AttemptOutcome;
import io.nightgrid.protocol.report.AttemptProgress;
import io.nightgrid.protocol.report.EvictionReason;
import java.time.Duration;
import java.time.Instant;
import java.util.Set;
import org.jspecify.annotations.Nullable;
import org.junit.jupiter.api.Test;

class TermsTest {
  private static final Slot SLOT =
      new Slot(
          0,
          Run.START,
          Run.CLOSE.minus(Run.SLOT),
          Duration.ofMinutes(40),
          Run.SLOT,
          Duration.ofMinutes(20),
          true);

  private final Run run = new Run();

  @Test
  void jobAtItsLimitCheckpointsIsChargedAndRestsUntilItIsEdited() {
    run.terms = new Terms("short", 1.5, null, SLOT, Terms.Leave.LIMIT, null, null, null);
    run.running().after(Duration.ofMinutes(590));
    assertThat(run.state.phase()).isEqualTo(Phase.CHECKPOINTING);

    run.end(
        Run.outcome(AttemptOutcome.Kind.STOPPED, Run.checkpoint(1, 1)),
        EvictionReason.WINDOW_CLOSED);
    assertThat(run.ending()).isEqualTo(Ending.LIMIT_REACHED);
    assertThat(run.state.message()).endsWith("The leader's words.");
    assertThat(run.state.past().used())
        .isEqualTo(new Usage(Duration.ofMinutes(590), Duration.ofMinutes(590 * 12)));

    run.verdict = new Verdict.Wait(WaitReason.LIMIT_REACHED, "Used up.");
    run.step();
    assertThat(run.state.phase()).isEqualTo(Phase.SUSPENDED);

    run.verdict = null;
    run.edited = true;
    run.step();
    assertThat(run.state.phase()).isEqualTo(Phase.PENDING);
  }

  @Test
  void recalledBorrowerCheckpointsAndDoesNotGoToTheTop() {
    run.running().verdict = new Verdict.Continue(1, Run.CLOSE, Set.of(), Instant.EPOCH, null);

    assertThat(run.step().delete()).hasSize(2);
    run.end(Run.outcome(AttemptOutcome.Kind.STOPPED, Run.checkpoint(1, 1)), null);

    assertThat(run.ending()).isEqualTo(Ending.HOSTS_RESERVED);
    assertThat(run.state.past().sentBack()).isFalse();
  }

  @Test
  void earlierCloseKeepsTheStopOnTheGangsOwnTurn() {
    run.terms = new Terms(null, 1, null, SLOT, Terms.Leave.WINDOW, null, null, null);
    run.running().standing(Run.CLOSE.minusSeconds(3600));

    assertThat(run.step().recheckAt()).contains(SLOT.at().minusSeconds(80 * 60));
  }

  @Test
  void deniedLicenceIsWaitedOutHoweverOftenAndSaysSo() {
    for (int times = 0; times < 5; times++) {
      run.running().end(Run.outcome(AttemptOutcome.Kind.LICENSE_DENIED, null), null);
    }

    assertThat(run.state.phase()).isEqualTo(Phase.PENDING);
    assertThat(run.state.past().backOff())
        .isEqualTo(
            new WaitingJob.BackOff(
                run.now.plusSeconds(360), WaitReason.LICENSE_DENIED, "The leader's words."));
  }

  @Test
  void problemIsShownAndAWaveringEstimateCausesNoWrite() {
    Instant finish = Run.START.plusSeconds(36_000);
    run.running();
    assertThat(report(finish, "The store is full."))
        .isEqualTo(new Report(finish, "The store is full."));
    assertThat(report(finish.plusSeconds(900), null)).isEqualTo(new Report(finish, null));
    assertThat(report(finish.plusSeconds(9000), null).estimatedFinish()).isAfter(finish);
    assertThat(run.story).containsOnlyOnce("Problem");
  }

  private Report report(Instant finish, @Nullable String problem) {
    run.progress =
        new AttemptProgress(
            AttemptProgress.VERSION,
            AttemptProgress.Stage.SOLVING,
            1.0,
            finish,
            null,
            null,
            problem);
    return run.step().state().attempt().report();
  }
}
