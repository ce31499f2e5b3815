package io.nightgrid.e2e.simulation;

import io.nightgrid.core.lifecycle.JobState;
import io.nightgrid.core.lifecycle.Lifecycle;
import io.nightgrid.core.lifecycle.Observation;
import io.nightgrid.core.lifecycle.Requests;
import io.nightgrid.core.lifecycle.Step;
import io.nightgrid.core.model.ActiveJob;
import io.nightgrid.core.model.Demand;
import io.nightgrid.core.model.Host;
import io.nightgrid.core.model.JobId;
import io.nightgrid.core.model.Needs;
import io.nightgrid.core.model.Placement;
import io.nightgrid.core.model.Verdict;
import io.nightgrid.core.model.WaitingJob;
import io.nightgrid.protocol.report.AttemptProgress;
import io.nightgrid.protocol.report.CheckpointReport;
import java.time.Duration;
import java.time.Instant;
import java.util.List;
import java.util.Objects;
import java.util.Optional;
import java.util.Set;
import org.jspecify.annotations.Nullable;

/** One job: its stored state, which only the real life cycle changes, and its saved work. */
final class SimulatedJob {
  private static final Lifecycle LIFECYCLE = new Lifecycle(ReferenceSite.TIMING);
  private static final Demand DEMAND = new Demand(12, 0, 0, Set.of(Host.Role.values()), Needs.NONE);
  private static final WaitingJob.Wish OPTIONS =
      new WaitingJob.Wish(null, null, null, Duration.ofMinutes(20));

  private final JobId id;
  private final long workSeconds;
  private final SimulatedCheckpointStore store;
  private JobState state = JobState.NEW;
  private WaitingJob waiting;
  private @Nullable Verdict schedulingResult;
  private @Nullable SimulatedGang launchers;
  private @Nullable CheckpointReport latest;
  private Instant recheckAt = Instant.MAX;
  private long savedSeconds;
  private long desktopCoreSeconds;

  SimulatedJob(int number, Duration work, SimulatedCheckpointStore store) {
    this.id = new JobId("crash", "job-%06d".formatted(number), "uid-" + number);
    this.workSeconds = work.toSeconds();
    this.store = store;
    this.waiting = asWaiting();
  }

  JobId id() {
    return id;
  }

  JobState state() {
    return state;
  }

  WaitingJob waiting() {
    return waiting;
  }

  Optional<ActiveJob> active() {
    return state
        .activeAttempt()
        .map(attempt -> new ActiveJob(id, DEMAND, attempt.number(), attempt.placement()));
  }

  long workSeconds() {
    return workSeconds;
  }

  long savedSeconds() {
    return savedSeconds;
  }

  /** Returns the part of its saved work that desktops did. */
  long desktopCoreSeconds() {
    return desktopCoreSeconds;
  }

  CheckpointReport commit(
      long seconds, int attempt, Placement placement, Duration took, Instant now) {
    desktopCoreSeconds += placement.pool() == null ? 0 : (seconds - savedSeconds) * DEMAND.ranks();
    savedSeconds = seconds;
    latest =
        new CheckpointReport(
            latest == null ? 1 : latest.number() + 1, attempt, now, seconds + " s", 0, took);
    return latest;
  }

  /** Takes the planner's word. Reasons for waiting change nothing here, and aren't stored. */
  void onSchedulingResult(@Nullable Verdict result, Instant now) {
    if (!(result instanceof Verdict.Wait) && !Objects.equals(result, schedulingResult)) {
      schedulingResult = result;
      reconcile(now);
    }
  }

  /** Lets one tick pass, and returns whether the job has given up its hosts. */
  boolean tick(Instant now, SimulatedHostSet hosts, boolean hostsChanged) {
    SimulatedGang gang = launchers;
    if (gang == null) {
      return false;
    }
    boolean broken = hostsChanged && gang.endIfHostUnavailable(hosts);
    if (gang.tick(now) || broken || !now.isBefore(recheckAt)) {
      reconcile(now);
    }
    return launchers == null;
  }

  private void reconcile(Instant now) {
    var progress =
        new AttemptProgress(
            AttemptProgress.VERSION, AttemptProgress.Stage.SOLVING, null, null, null, latest, null);
    Step step =
        LIFECYCLE.next(
            state,
            new Observation(
                id,
                Requests.NONE,
                false,
                false,
                schedulingResult,
                launchers == null ? List.of() : launchers.pods(),
                progress,
                null,
                null),
            now);
    state = step.state();
    recheckAt = step.recheckAt().orElse(Instant.MAX);
    if (state.attempt() == null) {
      launchers = null;
      waiting = asWaiting();
    } else if (launchers == null) {
      launchers = new SimulatedGang(this, state.attempt(), store, now);
    } else if (!step.delete().isEmpty()) {
      launchers.terminate(now);
    }
  }

  private WaitingJob asWaiting() {
    return new WaitingJob(
        id, ReferenceSite.START, DEMAND, null, ReferenceSite.ENGINEER, OPTIONS, state.past());
  }
}
