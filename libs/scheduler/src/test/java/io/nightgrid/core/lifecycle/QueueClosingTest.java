package io.nightgrid.core.lifecycle;

import static org.assertj.core.api.Assertions.assertThat;

import io.nightgrid.core.model.Slot;
import io.nightgrid.core.model.Terms;
import io.nightgrid.core.model.Verdict;
import io.nightgrid.protocol.report.AttemptOutcome;
import java.time.Duration;
import java.time.Instant;
import java.util.Set;
import org.jspecify.annotations.Nullable;
import org.junit.jupiter.api.Test;

class QueueClosingTest {
  private static final Instant CLOSES = Run.START.plus(Duration.ofHours(2));

  private final Run run = new Run();

  @Test
  void jobThatWouldNotEndInTimeIsGoneByTheClosing() {
    start(true, CLOSES.plusSeconds(1));
    assertThat(run.step().recheckAt()).contains(CLOSES.minus(Run.SLOT));

    run.now = CLOSES.minus(Run.SLOT);
    assertThat(run.step().state().phase()).isEqualTo(Phase.CHECKPOINTING);
    run.end(Run.outcome(AttemptOutcome.Kind.STOPPED, null), null);

    assertThat(run.ending()).isEqualTo(Ending.QUEUE_CLOSED);
    assertThat(run.state.phase()).isEqualTo(Phase.PENDING);
    assertThat(run.state.retry().fruitless()).isZero();
  }

  @Test
  void jobThatShouldEndInTimeRunsUpToTheClosing() {
    start(true, CLOSES.minusSeconds(60));

    run.now = CLOSES.minusSeconds(1);
    assertThat(run.step().state().phase()).isEqualTo(Phase.RUNNING);
    assertThat(run.after(Duration.ofSeconds(1)).state().phase()).isEqualTo(Phase.CHECKPOINTING);
  }

  @Test
  void jobWithNothingToSaveGetsEverySecond() {
    start(false, null);

    assertThat(run.step().recheckAt()).contains(CLOSES);
  }

  @Test
  void closingThatIsCalledOffStopsNothing() {
    start(true, null);
    run.step();

    run.standing(Run.CLOSE);
    run.now = CLOSES;

    assertThat(run.step().state().phase()).isEqualTo(Phase.RUNNING);
  }

  private void start(boolean checkpoints, @Nullable Instant expectedEnd) {
    Duration every = Duration.ofMinutes(20);
    Slot slot =
        checkpoints ? new Slot(0, Run.START, Run.START, every, Run.SLOT, every, false) : null;
    run.terms = new Terms("q", 1, null, slot, Terms.Leave.WINDOW, expectedEnd, null, null);
    run.running().verdict = new Verdict.Continue(1, Run.CLOSE, Set.of(), null, CLOSES);
  }
}
