package io.nightgrid.scheduler.lifecycle.state;

import io.nightgrid.protocol.report.CheckpointReport;
import io.nightgrid.scheduler.model.job.WaitReason;
import io.nightgrid.scheduler.model.job.WaitingJob;
import io.nightgrid.scheduler.model.site.ApiValueFormat;
import java.time.Instant;
import java.util.ArrayList;
import java.util.List;
import java.util.Objects;
import java.util.Optional;
import java.util.Set;
import java.util.stream.Collectors;
import org.jspecify.annotations.Nullable;

/**
 * All that is stored about a job. With its pods, it is enough for another operator to take over.
 *
 * @param reason one word; empty until something is known
 * @param attempt the attempt that holds hosts, in the phases that have one
 * @param history the latest few attempts that have ended, oldest first
 */
public record JobState(
    JobPhase phase,
    String reason,
    String message,
    @Nullable ActiveAttempt attempt,
    List<EndedAttempt> history,
    Work work,
    Retry retry,
    Markers markers) {
  public static final JobState NEW =
      new JobState(JobPhase.PENDING, "", "", null, List.of(), Work.NONE, Retry.NONE, Markers.NONE);
  private static final int HISTORY_KEPT = 20;

  public JobState {
    history = List.copyOf(history);
  }

  public Optional<ActiveAttempt> activeAttempt() {
    return Optional.ofNullable(attempt);
  }

  public Optional<EndedAttempt> lastEnded() {
    return history.isEmpty() ? Optional.empty() : Optional.of(history.get(history.size() - 1));
  }

  /** Returns whether the job has failed, or is suspended without its user's asking. */
  public boolean stalled() {
    return phase == JobPhase.FAILED
        || (phase == JobPhase.SUSPENDED && !reason.equals(ApiValueFormat.of(JobPhase.SUSPENDED)));
  }

  public int attemptCount() {
    return attempt != null ? attempt.number() : lastEnded().map(EndedAttempt::number).orElse(0);
  }

  public WaitingJob.AttemptHistory attemptHistory() {
    Instant until = retry.notBefore();
    return new WaitingJob.AttemptHistory(
        attemptCount(),
        retry.requeuedAt() != null,
        until == null ? null : lastEnded().map(last -> backOff(until, last.end())).orElse(null),
        work.accounting().used(),
        work.accounting().machineType(),
        work.checkpoint() == null ? null : work.checkpoint().took(),
        work.whyNoCheckpoint(),
        markers.hostFaults().stream().map(HostFaultReport::host).collect(Collectors.toSet()));
  }

  private static WaitingJob.BackOff backOff(Instant until, AttemptTermination end) {
    WaitReason reason =
        switch (end.cause()) {
          case LICENSE_DENIED -> WaitReason.LICENSE_DENIED;
          case PODS_REFUSED -> WaitReason.PODS_REFUSED;
          default -> WaitReason.BACKING_OFF;
        };
    return new WaitingJob.BackOff(until, reason, end.message());
  }

  public JobState withPhase(JobPhase newPhase, String newReason, String newMessage) {
    return new JobState(newPhase, newReason, newMessage, attempt, history, work, retry, markers);
  }

  public JobState with(ActiveAttempt newAttempt) {
    return new JobState(phase, reason, message, newAttempt, history, work, retry, markers);
  }

  public JobState with(Work newWork) {
    return new JobState(phase, reason, message, attempt, history, newWork, retry, markers);
  }

  public JobState with(Retry newRetry) {
    return new JobState(phase, reason, message, attempt, history, work, newRetry, markers);
  }

  public JobState with(Markers newMarkers) {
    return new JobState(phase, reason, message, attempt, history, work, retry, newMarkers);
  }

  public JobState finished(JobPhase end, String newReason, String newMessage, Instant at) {
    return withPhase(end, newReason, newMessage).with(Retry.NONE).with(markers.finished(at));
  }

  /** Returns a sentence about the last attempt, or "" unless it ended for the given reason. */
  public String lastAttemptSummary(TerminationReason cause) {
    return lastEnded()
        .filter(last -> last.end().cause() == cause)
        .map(last -> " Attempt %d has ended: %s".formatted(last.number(), last.end().message()))
        .orElse("");
  }

  public JobState withEndedAttempt(EndedAttempt ended) {
    int dropped = Math.max(0, history.size() + 1 - HISTORY_KEPT);
    var kept = new ArrayList<>(history.subList(dropped, history.size()));
    kept.add(ended);
    return new JobState(phase, reason, message, null, kept, work, retry, markers);
  }

  public JobState reported(@Nullable CheckpointReport latest, @Nullable String whyNoCheckpoint) {
    JobState state = committed(latest);
    return whyNoCheckpoint == null
        ? state
        : state.with(state.work.withWhyNoCheckpoint(whyNoCheckpoint));
  }

  /**
   * Forgets a checkpoint of an earlier attempt if the running one had to start from before it, as
   * after a peer checkpoint that never reached the store. Failed attempts that saved only such
   * checkpoints were fruitless after all.
   */
  public JobState withoutLostCheckpoint(int runningAttempt, @Nullable CheckpointReport latest) {
    LatestCheckpoint known = work.checkpoint();
    LatestCheckpoint used = LatestCheckpoint.of(latest);
    boolean lost =
        known != null
            && known.attempt() < runningAttempt
            && (used == null || used.number() < known.number());
    if (!lost) {
      return this;
    }
    int fruitless = Math.max(retry.fruitlessAttempts(), failedAttemptsThatSavedAfter(used));
    return with(work.withCheckpoint(used)).with(new Retry(retry.requeuedAt(), fruitless, null));
  }

  /** Counts the attempts that began at that checkpoint, committed another, and then failed. */
  private int failedAttemptsThatSavedAfter(@Nullable LatestCheckpoint start) {
    int startAttempt = start == null ? 0 : start.attempt();
    String position = start == null ? null : start.position();
    return (int)
        history.stream()
            .filter(
                past ->
                    past.number() > startAttempt && Objects.equals(past.resumedFrom(), position))
            .filter(past -> past.savedUpTo() != null)
            .filter(past -> past.end().cause().penalty() == TerminationReason.Penalty.COUNTED)
            .count();
  }

  /**
   * Records a checkpoint if it is newer. Saved work resets the count of fruitless attempts, unless
   * lost checkpoints have raised it to the limit: this one may be lost as well.
   */
  private JobState committed(@Nullable CheckpointReport report) {
    LatestCheckpoint known = work.checkpoint();
    LatestCheckpoint newest = LatestCheckpoint.of(report);
    if (newest == null || (known != null && newest.number() <= known.number())) {
      return this;
    }
    return with(work.withCheckpoint(newest))
        .with(retry.exhausted() ? retry : new Retry(retry.requeuedAt(), 0, null));
  }

  /**
   * How far the job has come.
   *
   * @param solver the Solver of the first attempt, to which the checkpoints bind the job
   * @param whyNoCheckpoint set if its input has turned out to allow no checkpoint
   */
  public record Work(
      @Nullable String solver,
      @Nullable LatestCheckpoint checkpoint,
      @Nullable Integer percentDone,
      @Nullable Integer exitCode,
      JobAccounting accounting,
      @Nullable String whyNoCheckpoint) {
    public static final Work NONE = new Work(null, null, null, null, JobAccounting.NONE, null);

    public Work withSolver(String newSolver) {
      return new Work(newSolver, checkpoint, percentDone, exitCode, accounting, whyNoCheckpoint);
    }

    public Work with(JobAccounting newAccount) {
      return new Work(solver, checkpoint, percentDone, exitCode, newAccount, whyNoCheckpoint);
    }

    Work withCheckpoint(@Nullable LatestCheckpoint newCheckpoint) {
      return new Work(solver, newCheckpoint, percentDone, exitCode, accounting, null);
    }

    public Work withPercentDone(int percent) {
      return new Work(solver, checkpoint, percent, exitCode, accounting, whyNoCheckpoint);
    }

    public Work withExitCode(@Nullable Integer code) {
      return new Work(solver, checkpoint, percentDone, code, accounting, whyNoCheckpoint);
    }

    public Work withWhyNoCheckpoint(@Nullable String why) {
      return new Work(solver, checkpoint, percentDone, exitCode, accounting, why);
    }
  }

  /**
   * How the job goes back into the queue.
   *
   * @param requeuedAt set if the job goes to the top of the queue
   * @param fruitlessAttempts attempts since the last checkpoint that count toward its suspension
   * @param notBefore set while the job backs off
   */
  public record Retry(
      @Nullable Instant requeuedAt, int fruitlessAttempts, @Nullable Instant notBefore) {
    public static final Retry NONE = new Retry(null, 0, null);
    public static final int MAX_FRUITLESS_ATTEMPTS = 3;

    public boolean exhausted() {
      return fruitlessAttempts >= MAX_FRUITLESS_ATTEMPTS;
    }
  }

  /**
   * Facts about the job that no single attempt changes.
   *
   * @param finishedAt set in the terminal phases
   * @param observedRetry the value of the spec's counter that has been acted on
   * @param restartSourceUid the UID of the job that this one restarts from, once that job has a
   *     dump
   * @param dependenciesMet the keys of the dependencies that have been met, which stay so
   * @param hostFaults what its attempts have found hosts to lack, oldest first
   */
  public record Markers(
      @Nullable Instant finishedAt,
      int observedRetry,
      @Nullable String restartSourceUid,
      Set<String> dependenciesMet,
      List<HostFaultReport> hostFaults) {
    public static final Markers NONE = new Markers(null, 0, null, Set.of(), List.of());

    public Markers {
      dependenciesMet = Set.copyOf(dependenciesMet);
      hostFaults = List.copyOf(hostFaults);
    }

    public Markers withDependenciesMet(Set<String> keys) {
      return new Markers(finishedAt, observedRetry, restartSourceUid, keys, hostFaults);
    }

    public Markers withHostFaults(List<HostFaultReport> reports) {
      return new Markers(finishedAt, observedRetry, restartSourceUid, dependenciesMet, reports);
    }

    public Markers finished(@Nullable Instant at) {
      return new Markers(at, observedRetry, restartSourceUid, dependenciesMet, hostFaults);
    }

    public Markers retried(int counter) {
      return new Markers(finishedAt, counter, restartSourceUid, dependenciesMet, hostFaults);
    }

    public Markers withRestartSource(String uid) {
      return new Markers(finishedAt, observedRetry, uid, dependenciesMet, hostFaults);
    }
  }
}
