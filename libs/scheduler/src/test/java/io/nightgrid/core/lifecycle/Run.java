package io.nightgrid.core.lifecycle;

import static org.assertj.core.api.Assertions.assertThat;

import io.nightgrid.core.model.JobId;
import io.nightgrid.core.model.Placement;
import io.nightgrid.core.model.Terms;
import io.nightgrid.core.model.Timing;
import io.nightgrid.core.model.Verdict;
import io.nightgrid.protocol.order.GangOrder;
import io.nightgrid.protocol.order.StopDeadlines;
import io.nightgrid.protocol.report.AttemptOutcome;
import io.nightgrid.protocol.report.AttemptProgress;
import io.nightgrid.protocol.report.CheckpointReport;
import io.nightgrid.protocol.report.EvictionReason;
import java.time.Duration;
import java.time.Instant;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.TreeMap;
import org.jspecify.annotations.Nullable;

/** One job under test, with the world around it. Its gang runs on ws-0, the leader, and ws-1. */
final class Run {
  static final Instant START = Instant.parse("2027-01-12T20:00:00Z");
  static final Instant CLOSE = Instant.parse("2027-01-13T06:00:00Z");
  static final Duration SLOT = Duration.ofMinutes(10);
  private static final Lifecycle LIFECYCLE =
      new Lifecycle(
          new Timing(
              SLOT,
              Duration.ofMinutes(30),
              Duration.ofMinutes(2),
              Duration.ofMinutes(1),
              Duration.ofMinutes(2)));

  final Map<Integer, GangPod> pods = new TreeMap<>();
  final List<String> story = new ArrayList<>();
  JobState state = JobState.NEW;
  Instant now = START;
  Terms terms = Terms.NONE;
  boolean suspend;
  boolean stop;
  boolean cancel;
  int retry;
  boolean edited;
  boolean savesItself;
  @Nullable Origin origin;
  @Nullable Verdict verdict;
  @Nullable AttemptProgress progress;
  @Nullable String refusal;

  static CheckpointReport checkpoint(int number, int attempt) {
    return new CheckpointReport(number, attempt, START, "step " + number, 5, Duration.ZERO);
  }

  static AttemptOutcome outcome(AttemptOutcome.Kind kind, @Nullable CheckpointReport latest) {
    return new AttemptOutcome(
        AttemptOutcome.VERSION, kind, "The leader's words.", 7, null, latest, null, null);
  }

  /** Takes a step, and checks that taking it again would store nothing more. */
  Step step() {
    var seen =
        new Observation(
            new JobId("crash", "front", "uid"),
            new Requests(suspend, stop, cancel, retry),
            savesItself,
            edited,
            verdict,
            List.copyOf(pods.values()),
            progress,
            refusal,
            origin);
    Step step = LIFECYCLE.next(state, seen, now);
    Story.between(state, step.state()).forEach(line -> story.add(line.reason()));
    state = step.state();
    assertThat(LIFECYCLE.next(state, seen, now).state()).isEqualTo(state);
    return step;
  }

  Step after(Duration time) {
    now = now.plus(time);
    return step();
  }

  Step place() {
    pods.clear();
    progress = null;
    var members =
        List.of(
            new GangOrder.Member("ws-0", "10.0.0.1", 4),
            new GangOrder.Member("ws-1", "10.0.0.2", 4));
    var placement =
        new Placement(
            members,
            "z4",
            "studio",
            23_000,
            now.plusSeconds(120),
            new StopDeadlines(CLOSE.minus(SLOT), CLOSE),
            terms);
    verdict = new Verdict.Start(state.attemptCount() + 1, "lammps", placement);
    return step();
  }

  Run running() {
    place();
    pod(0, GangPod.Stage.RUNNING, null, null);
    pod(1, GangPod.Stage.RUNNING, null, null);
    step();
    return this;
  }

  void pod(
      int index,
      GangPod.Stage stage,
      @Nullable EvictionReason eviction,
      @Nullable AttemptOutcome outcome) {
    var seat = new GangPod.Seat("pod-" + index, state.attemptCount(), index, "ws-" + index);
    pods.put(index, new GangPod(seat, stage, false, false, eviction, "", outcome));
  }

  /** Ends both pods. */
  Step end(@Nullable AttemptOutcome leader, @Nullable EvictionReason follower) {
    pod(0, GangPod.Stage.FAILED, null, leader);
    pod(1, GangPod.Stage.FAILED, follower, null);
    return step();
  }

  void standing(Instant closes, String... lost) {
    verdict = new Verdict.Continue(state.attemptCount(), closes, Set.of(lost));
  }

  Ending ending() {
    return state.lastEnded().orElseThrow().end().cause();
  }
}
