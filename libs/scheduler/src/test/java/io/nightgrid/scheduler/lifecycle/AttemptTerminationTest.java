package io.nightgrid.scheduler.lifecycle;

import static org.assertj.core.api.Assertions.assertThat;

import io.nightgrid.protocol.order.StopDeadlines;
import io.nightgrid.protocol.report.AttemptOutcome;
import io.nightgrid.protocol.report.AttemptProgress;
import io.nightgrid.protocol.report.EvictionReason;
import io.nightgrid.scheduler.lifecycle.state.JobPhase;
import io.nightgrid.scheduler.lifecycle.state.JobState;
import io.nightgrid.scheduler.lifecycle.state.TerminationReason;
import java.time.Duration;
import java.time.Instant;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.EnumSource;

class AttemptTerminationTest {
  private final JobFixture job = new JobFixture().running();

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
      TerminationReason ending,
      JobPhase phase,
      int fruitless) {
    LifecycleStep step =
        job.end(leader == null ? null : JobFixture.outcome(leader, null), follower);

    assertThat(job.terminationReason()).isEqualTo(ending);
    assertThat(job.state.phase()).isEqualTo(phase);
    assertThat(job.state.retry().fruitlessAttempts()).isEqualTo(fruitless);
    assertThat(step.delete()).hasSize(2);
  }

  @ParameterizedTest
  @CsvSource({"OWNER_RETURNED, ws-1", "AGENT_RESTARTED, ws-1", "WINDOW_CLOSED, "})
  void historyNamesTheHostThatEndedTheAttempt(EvictionReason eviction, String host) {
    job.pod(1, ObservedGangPod.Phase.FAILED, eviction, null);
    job.step();
    job.end(null, eviction);

    assertThat(job.state.lastEnded().orElseThrow().end().host()).isEqualTo(host);
  }

  @Test
  void gangStopsOneSlotBeforeTheCloseAndGoesToTheTop() {
    job.now = job.step().recheckAt().orElseThrow();

    assertThat(job.now).isEqualTo(JobFixture.CLOSE.minus(JobFixture.SLOT));
    assertThat(job.step().delete()).hasSize(2);
    job.end(JobFixture.outcome(AttemptOutcome.Kind.STOPPED, JobFixture.checkpoint(4, 1)), null);
    assertThat(job.state.lastEnded().orElseThrow().savedUpTo()).isEqualTo("step 4");
    assertThat(job.state.retry()).isEqualTo(new JobState.Retry(job.now, 0, null));
    assertThat(job.events)
        .containsExactly("Starting", "Running", "Checkpointing", "Checkpointed", "WindowClosed");
  }

  @ParameterizedTest
  @EnumSource(names = {"STOPPED", "INTERRUPTED", "FAILED"})
  void leadersMessageIsKeptAtTheClose(AttemptOutcome.Kind kind) {
    job.now = job.step().recheckAt().orElseThrow();
    job.step();
    job.end(JobFixture.outcome(kind, null), null);

    assertThat(job.state.lastEnded().orElseThrow().end().message())
        .isEqualTo("The desktops' window is closing. The leader's words.");
  }

  @Test
  void problemOutlivesALeaderThatWasKilledAtTheClose() {
    job.progress =
        new AttemptProgress(
            AttemptProgress.VERSION,
            AttemptProgress.Stage.SOLVING,
            null,
            null,
            null,
            null,
            "The store hangs.",
            0,
            null);
    job.step();
    job.progress = null;
    job.end(null, EvictionReason.WINDOW_CLOSED);

    assertThat(job.state.lastEnded().orElseThrow().end().message()).endsWith("The store hangs.");
  }

  @Test
  void earlierCloseIsStoredAndALaterOneChangesNothing() {
    Instant closes = job.now.plusSeconds(3600);
    job.continueUntil(closes);
    job.step();
    job.continueUntil(JobFixture.CLOSE);

    assertThat(job.step().state().attempt().placement().departure())
        .isEqualTo(new StopDeadlines(closes.minus(JobFixture.SLOT), closes));
  }

  @Test
  void terminalPodIsKeptUntilTheEndIsRecorded() {
    job.pod(1, ObservedGangPod.Phase.FAILED, EvictionReason.OWNER_RETURNED, null);

    assertThat(job.step().delete()).containsExactly(job.pods.get(0));
    assertThat(job.state.phase().active()).isTrue();
  }

  @Test
  void leaderGetsFiveSlotsToCopyResultsAfterItsFollowersHaveLeft() {
    job.pod(1, ObservedGangPod.Phase.SUCCEEDED, null, null);
    job.step();

    assertThat(job.after(JobFixture.SLOT.multipliedBy(5).minusSeconds(1)).delete()).isEmpty();
    assertThat(job.after(Duration.ofSeconds(1)).delete()).containsExactly(job.pods.get(0));
  }

  @Test
  void lostHostIsNotWaitedForAndOutweighsTheLeadersOutcome() {
    job.pod(
        0,
        ObservedGangPod.Phase.FAILED,
        null,
        JobFixture.outcome(AttemptOutcome.Kind.FAILED, null));
    job.step();
    job.continueUntil(JobFixture.CLOSE, "ws-1");

    assertThat(job.step().delete()).hasSize(2);
    assertThat(job.terminationReason()).isEqualTo(TerminationReason.HOST_LOST);
    assertThat(job.state.lastEnded().orElseThrow().end().host()).isEqualTo("ws-1");
  }

  @Test
  void podThatNeverEndsIsWaitedForOnlySoLong() {
    job.pod(1, ObservedGangPod.Phase.FAILED, EvictionReason.OWNER_RETURNED, null);
    job.now = job.step().recheckAt().orElseThrow();

    assertThat(job.step().state().phase()).isEqualTo(JobPhase.PENDING);
  }

  @Test
  void podsThatWentWhileNoOperatorWatchedEndTheAttempt() {
    job.pods.clear();

    assertThat(job.step().create()).isEmpty();
    assertThat(job.terminationReason()).isEqualTo(TerminationReason.POD_DELETED);
  }
}
