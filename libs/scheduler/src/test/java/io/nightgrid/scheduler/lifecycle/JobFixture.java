package io.nightgrid.scheduler.lifecycle;

import static org.assertj.core.api.Assertions.assertThat;

import io.nightgrid.protocol.order.GangOrder;
import io.nightgrid.protocol.order.StopDeadlines;
import io.nightgrid.protocol.report.AttemptOutcome;
import io.nightgrid.protocol.report.AttemptProgress;
import io.nightgrid.protocol.report.CheckpointReport;
import io.nightgrid.protocol.report.EvictionReason;
import io.nightgrid.scheduler.lifecycle.state.JobState;
import io.nightgrid.scheduler.lifecycle.state.TerminationReason;
import io.nightgrid.scheduler.model.job.AttemptConstraints;
import io.nightgrid.scheduler.model.job.GangPlacement;
import io.nightgrid.scheduler.model.job.JobId;
import io.nightgrid.scheduler.model.job.JobNeeds;
import io.nightgrid.scheduler.model.job.SchedulingDecision;
import io.nightgrid.scheduler.model.site.SchedulerTimings;
import java.time.Duration;
import java.time.Instant;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.TreeMap;
import org.jspecify.annotations.Nullable;

/** One job under test, with the world around it. Its gang runs on ws-0, the leader, and ws-1. */
public final class JobFixture {
  public static final Instant START = Instant.parse("2027-01-12T20:00:00Z");
  static final Instant CLOSE = Instant.parse("2027-01-13T06:00:00Z");
  static final Duration SLOT = Duration.ofMinutes(10);
  private static final JobLifecycle LIFECYCLE =
      new JobLifecycle(
          new SchedulerTimings(
              SLOT,
              Duration.ofMinutes(30),
              Duration.ofMinutes(2),
              Duration.ofMinutes(1),
              Duration.ofMinutes(2)));

  final Map<Integer, ObservedGangPod> pods = new TreeMap<>();
  final List<String> events = new ArrayList<>();
  JobState state = JobState.NEW;
  Instant now = START;
  AttemptConstraints terms = AttemptConstraints.NONE;
  boolean suspend;
  boolean stop;
  boolean cancel;
  int retry;
  boolean rerunnable = true;
  Set<String> dependenciesMet = Set.of();
  boolean edited;
  boolean selfCheckpointing;
  @Nullable RestartSource restartSource;
  @Nullable SchedulingDecision decision;
  @Nullable AttemptProgress progress;
  @Nullable String refusal;

  static CheckpointReport checkpoint(int number, int attempt) {
    return new CheckpointReport(number, attempt, START, "step " + number, 5, Duration.ZERO);
  }

  static AttemptOutcome outcome(AttemptOutcome.Kind kind, @Nullable CheckpointReport latest) {
    return new AttemptOutcome(
        AttemptOutcome.VERSION,
        kind,
        "The leader's words.",
        7,
        null,
        latest,
        null,
        null,
        List.of());
  }

  /** Takes a step, and checks that taking it again would store nothing more. */
  LifecycleStep step() {
    var observed =
        new JobObservation(
            new JobId("crash", "front", "uid"),
            new JobControlFlags(suspend, stop, cancel, retry, rerunnable),
            selfCheckpointing,
            edited,
            decision,
            List.copyOf(pods.values()),
            progress,
            refusal,
            restartSource,
            new JobNeeds("uid", "/proj/crash/front", null, 4211),
            dependenciesMet,
            Map.of("ws-0", "start-0", "ws-1", "start-1"));
    LifecycleStep step = LIFECYCLE.next(state, observed, now);
    JobEventBuilder.between(state, step.state()).forEach(line -> events.add(line.reason()));
    state = step.state();
    assertThat(LIFECYCLE.next(state, observed, now).state()).isEqualTo(state);
    return step;
  }

  LifecycleStep after(Duration time) {
    now = now.plus(time);
    return step();
  }

  LifecycleStep place() {
    pods.clear();
    progress = null;
    var members =
        List.of(
            new GangOrder.Member("ws-0", "10.0.0.1", 4),
            new GangOrder.Member("ws-1", "10.0.0.2", 4));
    var placement =
        new GangPlacement(
            members,
            "z4",
            "studio",
            23_000,
            now.plusSeconds(120),
            new StopDeadlines(CLOSE.minus(SLOT), CLOSE),
            terms);
    decision = new SchedulingDecision.Start(state.attemptCount() + 1, "lammps", placement);
    return step();
  }

  JobFixture running() {
    place();
    pod(0, ObservedGangPod.Phase.RUNNING, null, null);
    pod(1, ObservedGangPod.Phase.RUNNING, null, null);
    step();
    return this;
  }

  void pod(
      int index,
      ObservedGangPod.Phase stage,
      @Nullable EvictionReason eviction,
      @Nullable AttemptOutcome outcome) {
    var id =
        new ObservedGangPod.Identity("pod-" + index, state.attemptCount(), index, "ws-" + index);
    pods.put(
        index,
        new ObservedGangPod(
            id, stage, false, false, eviction, "", outcome, ObservedGangPod.Container.NONE));
  }

  /** Ends both pods. */
  LifecycleStep end(@Nullable AttemptOutcome leader, @Nullable EvictionReason follower) {
    pod(0, ObservedGangPod.Phase.FAILED, null, leader);
    pod(1, ObservedGangPod.Phase.FAILED, follower, null);
    return step();
  }

  void continueUntil(Instant closes, String... lost) {
    decision =
        new SchedulingDecision.Continue(state.attemptCount(), closes, Set.of(lost), null, null);
  }

  TerminationReason terminationReason() {
    return state.lastEnded().orElseThrow().end().cause();
  }
}
