package io.nightgrid.core.lifecycle;

import io.nightgrid.core.model.WaitReason;
import io.nightgrid.core.model.WaitingJob;
import io.nightgrid.protocol.report.CheckpointReport;
import java.time.Instant;
import java.util.List;
import java.util.Optional;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/**
 * All that is stored about a job. With its pods, it is enough for another operator to take over.
 *
 * @param reason one word; empty until something is known
 * @param attempt the attempt that holds hosts, in the phases that have one
 * @param history the latest few attempts that have ended, oldest first
 */
public record JobState(
    Phase phase,
    String reason,
    String message,
    @Nullable Attempt attempt,
    List<EndedAttempt> history,
    Work work,
    Retry retry,
    Marks marks) {
  public static final JobState NEW =
      new JobState(Phase.PENDING, "", "", null, List.of(), Work.NONE, Retry.NONE, Marks.NONE);
  private static final int HISTORY_KEPT = 20;

  public JobState {
    history = List.copyOf(history);
  }

  public Optional<Attempt> activeAttempt() {
    return Optional.ofNullable(attempt);
  }

  public Optional<EndedAttempt> lastEnded() {
    return history.isEmpty() ? Optional.empty() : Optional.of(history.get(history.size() - 1));
  }

  public int attemptCount() {
    return attempt != null ? attempt.number() : lastEnded().map(EndedAttempt::number).orElse(0);
  }

  /** Returns what the planner needs to know of the attempts so far. */
  public WaitingJob.Past past() {
    return new WaitingJob.Past(
        attemptCount(),
        retry.sentBackAt() != null,
        Optional.ofNullable(retry.notBefore())
            .flatMap(until -> lastEnded().map(last -> backOff(until, last.end())))
            .orElse(null),
        work.account().used(),
        work.account().machineType(),
        work.checkpoint() == null ? null : work.checkpoint().took(),
        work.whyNoCheckpoint());
  }

  private static WaitingJob.BackOff backOff(Instant until, End end) {
    WaitReason reason =
        switch (end.cause()) {
          case LICENSE_DENIED -> WaitReason.LICENSE_DENIED;
          case PODS_REFUSED -> WaitReason.PODS_REFUSED;
          default -> WaitReason.BACKING_OFF;
        };
    return new WaitingJob.BackOff(until, reason, end.message());
  }

  JobState in(Phase newPhase, String newReason, String newMessage) {
    return new JobState(newPhase, newReason, newMessage, attempt, history, work, retry, marks);
  }

  JobState with(Attempt newAttempt) {
    return new JobState(phase, reason, message, newAttempt, history, work, retry, marks);
  }

  JobState with(Work newWork) {
    return new JobState(phase, reason, message, attempt, history, newWork, retry, marks);
  }

  JobState with(Retry newRetry) {
    return new JobState(phase, reason, message, attempt, history, work, newRetry, marks);
  }

  JobState with(Marks newMarks) {
    return new JobState(phase, reason, message, attempt, history, work, retry, newMarks);
  }

  JobState finished(Phase end, String newReason, String newMessage, Instant at) {
    return in(end, newReason, newMessage).with(Retry.NONE).with(marks.finished(at));
  }

  /** Returns a sentence to add, on how the last attempt went, if it ended for that cause. */
  String lastWords(Ending cause) {
    return lastEnded()
        .filter(last -> last.end().cause() == cause)
        .map(last -> " Attempt %d has ended: %s".formatted(last.number(), last.end().message()))
        .orElse("");
  }

  JobState after(EndedAttempt ended) {
    Stream<EndedAttempt> kept =
        history.stream().skip(Math.max(0, history.size() + 1 - HISTORY_KEPT));
    return new JobState(
        phase,
        reason,
        message,
        null,
        Stream.concat(kept, Stream.of(ended)).toList(),
        work,
        retry,
        marks);
  }

  /** Takes note of what the leader says of the job's checkpoints. */
  JobState reported(@Nullable CheckpointReport latest, @Nullable String whyNoCheckpoint) {
    JobState state = committed(latest);
    return whyNoCheckpoint == null
        ? state
        : state.with(state.work.withWhyNoCheckpoint(whyNoCheckpoint));
  }

  /** Takes note of a checkpoint, if it is newer. Any saved work wipes the slate clean. */
  private JobState committed(@Nullable CheckpointReport report) {
    Checkpoint known = work.checkpoint();
    return Checkpoint.of(report)
        .filter(checkpoint -> known == null || checkpoint.number() > known.number())
        .map(
            checkpoint -> with(work.saved(checkpoint)).with(new Retry(retry.sentBackAt(), 0, null)))
        .orElse(this);
  }

  /**
   * How far the job has come.
   *
   * @param solver that of the first attempt, which the checkpoints tie the job to
   * @param whyNoCheckpoint set if its input has turned out to allow no checkpoint
   */
  public record Work(
      @Nullable String solver,
      @Nullable Checkpoint checkpoint,
      @Nullable Integer percentDone,
      @Nullable Integer exitCode,
      Account account,
      @Nullable String whyNoCheckpoint) {
    public static final Work NONE = new Work(null, null, null, null, Account.NONE, null);

    Work by(String newSolver) {
      return new Work(newSolver, checkpoint, percentDone, exitCode, account, whyNoCheckpoint);
    }

    Work with(Account newAccount) {
      return new Work(solver, checkpoint, percentDone, exitCode, newAccount, whyNoCheckpoint);
    }

    Work saved(Checkpoint newCheckpoint) {
      return new Work(solver, newCheckpoint, percentDone, exitCode, account, null);
    }

    Work at(int percent) {
      return new Work(solver, checkpoint, percent, exitCode, account, whyNoCheckpoint);
    }

    Work exited(@Nullable Integer code) {
      return new Work(solver, checkpoint, percentDone, code, account, whyNoCheckpoint);
    }

    Work withWhyNoCheckpoint(@Nullable String why) {
      return new Work(solver, checkpoint, percentDone, exitCode, account, why);
    }
  }

  /**
   * How the job goes back into the queue.
   *
   * @param sentBackAt set if it goes to the top
   * @param fruitless attempts since the last checkpoint that count toward its suspension
   * @param notBefore set while it backs off
   */
  public record Retry(@Nullable Instant sentBackAt, int fruitless, @Nullable Instant notBefore) {
    public static final Retry NONE = new Retry(null, 0, null);
  }

  /**
   * What outlasts its attempts.
   *
   * @param finishedAt set in the phases that are ends
   * @param retry the value of the spec's counter that has been acted on
   * @param origin the UID of the job that it restarts from, once that has a dump
   */
  public record Marks(@Nullable Instant finishedAt, int retry, @Nullable String origin) {
    public static final Marks NONE = new Marks(null, 0, null);

    Marks finished(@Nullable Instant at) {
      return new Marks(at, retry, origin);
    }

    Marks retried(int counter) {
      return new Marks(finishedAt, counter, origin);
    }

    Marks from(String uid) {
      return new Marks(finishedAt, retry, uid);
    }
  }
}
