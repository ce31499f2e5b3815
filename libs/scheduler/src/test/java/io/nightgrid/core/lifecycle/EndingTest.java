package io.nightgrid.core.lifecycle;

import static org.assertj.core.api.Assertions.assertThat;

import io.nightgrid.protocol.order.StopDeadlines;
import io.nightgrid.protocol.report.AttemptOutcome;
import io.nightgrid.protocol.report.AttemptProgress;
import io.nightgrid.protocol.report.EvictionReason;
import java.time.Duration;
import java.time.Instant;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.EnumSource;

class EndingTest {
  private final Run run = new Run().running();

  @ParameterizedTest(name = "leader {0}, follower {1}: {2}")
  @CsvSource({
    "FINISHED,       ,                FINISHED,        SUCCEEDED, 0",
    "FINISHED,       OWNER_RETURNED,  FINISHED,        SUCCEEDED, 0",
    "FAILED,         ,                FAILED,          FAILED,    0",
    "FAILED,         OWNER_RETURNED,  OWNER_RETURNED,  PENDING,   0",
    "FAILED,         AGENT_RESTARTED, AGENT_RESTARTED, PENDING,   1",
    "STOPPED,        WINDOW_CLOSED,   WINDOW_CLOSED,   PENDING,   0",
    "LICENSE_DENIED, ,                LICENSE_DENIED,  PENDING,   0",
    "INTERRUPTED,    ,                INTERRUPTED,     PENDING,   1",
    ",               ,                INTERRUPTED,     PENDING,   1"
  })
  void podsSayHowTheAttemptEnded(
      AttemptOutcome.Kind leader,
      EvictionReason follower,
      Ending ending,
      Phase phase,
      int fruitless) {
    Step step = run.end(leader == null ? null : Run.outcome(leader, null), follower);

    assertThat(run.ending()).isEqualTo(ending);
    assertThat(run.state.phase()).isEqualTo(phase);
    assertThat(run.state.retry().fruitless()).isEqualTo(fruitless);
    assertThat(step.delete()).hasSize(2);
  }

  @Test
  void gangStopsOneSlotBeforeTheCloseAndGoesToTheTop() {
    run.now = run.step().recheckAt().orElseThrow();

    assertThat(run.now).isEqualTo(Run.CLOSE.minus(Run.SLOT));
    assertThat(run.step().delete()).hasSize(2);
    run.end(Run.outcome(AttemptOutcome.Kind.STOPPED, Run.checkpoint(4, 1)), null);
    assertThat(run.state.lastEnded().orElseThrow().savedUpTo()).isEqualTo("step 4");
    assertThat(run.state.retry()).isEqualTo(new JobState.Retry(run.now, 0, null));
    assertThat(run.story)
        .containsExactly("Starting", "Running", "Checkpointing", "Checkpointed", "WindowClosed");
  }

  @ParameterizedTest
  @EnumSource(names = {"STOPPED", "INTERRUPTED", "FAILED"})
  void leadersWordsAreKeptAtTheClose(AttemptOutcome.Kind kind) {
    run.now = run.step().recheckAt().orElseThrow();
    run.step();
    run.end(Run.outcome(kind, null), null);

    assertThat(run.state.lastEnded().orElseThrow().end().message())
        .isEqualTo("The desktops' window is closing. The leader's words.");
  }

  @Test
  void problemOutlivesALeaderThatWasKilledAtTheClose() {
    run.progress =
        new AttemptProgress(
            AttemptProgress.VERSION,
            AttemptProgress.Stage.SOLVING,
            null,
            null,
            null,
            null,
            "The store hangs.");
    run.step();
    run.progress = null;
    run.end(null, EvictionReason.WINDOW_CLOSED);

    assertThat(run.state.lastEnded().orElseThrow().end().message()).endsWith("The store hangs.");
  }

  @Test
  void earlierCloseIsStoredAndALaterOneChangesNothing() {
    Instant closes = run.now.plusSeconds(3600);
    run.standing(closes);
    run.step();
    run.standing(Run.CLOSE);

    assertThat(run.step().state().attempt().placement().departure())
        .isEqualTo(new StopDeadlines(closes.minus(Run.SLOT), closes));
  }

  @Test
  void terminalPodIsKeptUntilTheEndIsRecorded() {
    run.pod(1, GangPod.Stage.FAILED, EvictionReason.OWNER_RETURNED, null);

    assertThat(run.step().delete()).containsExactly(run.pods.get(0));
    assertThat(run.state.phase().active()).isTrue();
  }

  @Test
  void leaderGetsFiveSlotsToCopyResultsAfterItsFollowersHaveLeft() {
    run.pod(1, GangPod.Stage.SUCCEEDED, null, null);
    run.step();

    assertThat(run.after(Run.SLOT.multipliedBy(5).minusSeconds(1)).delete()).isEmpty();
    assertThat(run.after(Duration.ofSeconds(1)).delete()).containsExactly(run.pods.get(0));
  }

  @Test
  void lostHostIsNotWaitedForAndOutweighsTheLeadersWord() {
    run.pod(0, GangPod.Stage.FAILED, null, Run.outcome(AttemptOutcome.Kind.FAILED, null));
    run.step();
    run.standing(Run.CLOSE, "ws-1");

    assertThat(run.step().delete()).hasSize(2);
    assertThat(run.ending()).isEqualTo(Ending.HOST_LOST);
  }

  @Test
  void podThatNeverEndsIsWaitedForOnlySoLong() {
    run.pod(1, GangPod.Stage.FAILED, EvictionReason.OWNER_RETURNED, null);
    run.now = run.step().recheckAt().orElseThrow();

    assertThat(run.step().state().phase()).isEqualTo(Phase.PENDING);
  }

  @Test
  void podsThatWentWhileNoOperatorWatchedEndTheAttempt() {
    run.pods.clear();

    assertThat(run.step().create()).isEmpty();
    assertThat(run.ending()).isEqualTo(Ending.POD_DELETED);
  }
}
