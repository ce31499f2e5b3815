package io.nightgrid.operator.controller.job;

import io.nightgrid.api.v1alpha1.Attempt;
import io.nightgrid.api.v1alpha1.Condition;
import io.nightgrid.api.v1alpha1.DynaJob;
import io.nightgrid.api.v1alpha1.DynaJobStatus;
import io.nightgrid.api.v1alpha1.PastAttempt;
import io.nightgrid.core.lifecycle.Checkpoint;
import io.nightgrid.core.lifecycle.EndedAttempt;
import io.nightgrid.core.lifecycle.JobState;
import io.nightgrid.core.lifecycle.Phase;
import io.nightgrid.core.lifecycle.Report;
import io.nightgrid.core.lifecycle.Story;
import io.nightgrid.core.model.Placement;
import io.nightgrid.core.model.Usage;
import io.nightgrid.core.model.WaitReason;
import io.nightgrid.core.model.Words;
import io.nightgrid.operator.cluster.StoredTerms;
import io.nightgrid.operator.controller.Conditions;
import io.nightgrid.protocol.order.StopDeadlines;
import java.time.Instant;
import java.util.List;
import java.util.Optional;
import org.jspecify.annotations.Nullable;

/** Writes a job's state as its status. {@link JobStates} reads it back unchanged. */
final class JobStatuses {
  private JobStatuses() {}

  static DynaJobStatus of(DynaJob job, JobState state, Instant now) {
    JobState.Work work = state.work();
    JobState.Retry retry = state.retry();
    JobState.Marks marks = state.marks();
    Report report = state.activeAttempt().map(attempt -> attempt.report()).orElse(Report.NONE);
    Usage used = work.account().used();
    return new DynaJobStatus(
        Words.of(state.phase()),
        state.reason(),
        state.message(),
        state.activeAttempt().map(attempt -> Story.hosts(attempt.placement())).orElse(null),
        work.solver(),
        state.activeAttempt().map(JobStatuses::attempt).orElse(null),
        state.history().isEmpty() ? null : state.history().stream().map(JobStatuses::past).toList(),
        Optional.ofNullable(work.checkpoint()).map(JobStatuses::checkpoint).orElse(null),
        work.percentDone(),
        text(report.estimatedFinish()),
        report.problem(),
        work.whyNoCheckpoint(),
        work.account().queue(),
        work.account().machineType(),
        used.equals(Usage.NONE)
            ? null
            : new DynaJobStatus.Used(Words.of(used.runTime()), Words.of(used.cpuTime())),
        text(retry.sentBackAt()),
        retry.fruitless() == 0 ? null : retry.fruitless(),
        text(retry.notBefore()),
        text(marks.finishedAt()),
        work.exitCode(),
        marks.retry() == 0 ? null : marks.retry(),
        marks.origin(),
        job.getMetadata().getGeneration(),
        conditions(job, state, now));
  }

  /** Returns whether the spec has changed since the status was written. */
  static boolean edited(DynaJob job) {
    return stored(job).stream()
        .anyMatch(condition -> condition.observedGeneration() != job.getMetadata().getGeneration());
  }

  private static List<Condition> stored(DynaJob job) {
    return Optional.ofNullable(job.getStatus()).map(DynaJobStatus::conditions).orElse(List.of());
  }

  private static List<Condition> conditions(DynaJob job, JobState state, Instant now) {
    var conditions =
        new Conditions(stored(job), job, now)
            .set("Scheduled", state.phase().active(), state.reason(), state.message())
            .set("Finished", state.phase().finished(), state.reason(), state.message());
    if (state.phase().finished()) {
      conditions.set(Words.of(state.phase()), true, state.reason(), state.message());
    }
    return health(conditions, state).list();
  }

  /** A job that waits its turn is ready, or a Flux that waits for it would time out by day. */
  private static Conditions health(Conditions conditions, JobState state) {
    boolean givenUp =
        state.phase() == Phase.SUSPENDED && !state.reason().equals(Words.of(Phase.SUSPENDED));
    if (state.phase() == Phase.FAILED || givenUp) {
      return conditions.stalled(state.reason(), state.message());
    }
    boolean lacking =
        state.phase() == Phase.PENDING
            && Words.parse(WaitReason.class, state.reason())
                .filter(WaitReason::needsAPerson)
                .isPresent();
    return lacking
        ? conditions.reconciling(state.reason(), state.message())
        : conditions.ready(Words.of(state.phase()), "The job needs nobody's help.");
  }

  private static Attempt attempt(io.nightgrid.core.lifecycle.Attempt attempt) {
    Placement placement = attempt.placement();
    StopDeadlines departure = placement.departure();
    return new Attempt(
        attempt.number(),
        placement.members().stream()
            .map(member -> new Attempt.Host(member.node(), member.ranks(), member.address()))
            .toList(),
        placement.pool(),
        placement.machineType(),
        placement.port(),
        attempt.placedAt().toString(),
        placement.startBy().toString(),
        text(attempt.startedAt()),
        departure == null ? null : departure.stopAt().toString(),
        departure == null ? null : departure.goneBy().toString(),
        attempt.resumedFrom(),
        StoredTerms.write(placement),
        Optional.ofNullable(attempt.stop())
            .map(
                stop ->
                    stop.cause() == null
                        ? new Attempt.Stopping(stop.since().toString(), null, null)
                        : new Attempt.Stopping(
                            stop.since().toString(), Words.of(stop.cause()), stop.message()))
            .orElse(null));
  }

  private static PastAttempt past(EndedAttempt ended) {
    return new PastAttempt(
        ended.number(),
        ended.hosts(),
        ended.pool(),
        ended.placedAt().toString(),
        ended.end().at().toString(),
        Words.of(ended.end().cause()),
        ended.end().message(),
        ended.resumedFrom(),
        ended.savedUpTo());
  }

  private static DynaJobStatus.Checkpoint checkpoint(Checkpoint checkpoint) {
    return new DynaJobStatus.Checkpoint(
        checkpoint.number(),
        checkpoint.attempt(),
        checkpoint.committedAt().toString(),
        checkpoint.position(),
        checkpoint.bytes(),
        Words.of(checkpoint.took()));
  }

  private static @Nullable String text(@Nullable Instant instant) {
    return instant == null ? null : instant.toString();
  }
}
