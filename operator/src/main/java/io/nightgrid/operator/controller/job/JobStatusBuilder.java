package io.nightgrid.operator.controller.job;

import io.nightgrid.api.v1alpha1.Attempt;
import io.nightgrid.api.v1alpha1.Condition;
import io.nightgrid.api.v1alpha1.DynaJob;
import io.nightgrid.api.v1alpha1.DynaJobStatus;
import io.nightgrid.api.v1alpha1.PastAttempt;
import io.nightgrid.operator.controller.StatusConditionsBuilder;
import io.nightgrid.operator.mapping.AttemptTermsMapper;
import io.nightgrid.protocol.order.StopDeadlines;
import io.nightgrid.scheduler.lifecycle.JobEventBuilder;
import io.nightgrid.scheduler.lifecycle.state.ActiveAttempt;
import io.nightgrid.scheduler.lifecycle.state.EndedAttempt;
import io.nightgrid.scheduler.lifecycle.state.HostFaultReport;
import io.nightgrid.scheduler.lifecycle.state.JobPhase;
import io.nightgrid.scheduler.lifecycle.state.JobState;
import io.nightgrid.scheduler.lifecycle.state.LatestCheckpoint;
import io.nightgrid.scheduler.lifecycle.state.ReportedProgress;
import io.nightgrid.scheduler.model.job.GangPlacement;
import io.nightgrid.scheduler.model.job.WaitReason;
import io.nightgrid.scheduler.model.site.ApiValueFormat;
import io.nightgrid.scheduler.model.site.JobTimeUsed;
import java.time.Instant;
import java.util.List;
import java.util.Optional;
import org.jspecify.annotations.Nullable;

/** Builds a job's status from its state. {@code JobStatusReader} reads it back unchanged. */
final class JobStatusBuilder {
  private JobStatusBuilder() {}

  static DynaJobStatus of(DynaJob job, JobState state, Instant now) {
    JobState.Work work = state.work();
    JobState.Retry retry = state.retry();
    JobState.Markers markers = state.markers();
    ActiveAttempt attempt = state.attempt();
    ReportedProgress report = attempt == null ? ReportedProgress.NONE : attempt.report();
    JobTimeUsed used = work.accounting().used();
    return new DynaJobStatus(
        ApiValueFormat.of(state.phase()),
        state.reason(),
        state.message(),
        attempt == null ? null : JobEventBuilder.hosts(attempt.placement()),
        work.solver(),
        attempt == null ? null : attempt(attempt),
        unlessEmpty(state.history().stream().map(JobStatusBuilder::past).toList()),
        Optional.ofNullable(work.checkpoint()).map(JobStatusBuilder::checkpoint).orElse(null),
        work.percentDone(),
        text(report.estimatedFinish()),
        report.problem(),
        work.whyNoCheckpoint(),
        work.accounting().queue(),
        work.accounting().machineType(),
        used.equals(JobTimeUsed.NONE)
            ? null
            : new DynaJobStatus.Used(
                ApiValueFormat.of(used.runTime()), ApiValueFormat.of(used.cpuTime())),
        text(retry.requeuedAt()),
        retry.fruitlessAttempts() == 0 ? null : retry.fruitlessAttempts(),
        text(retry.notBefore()),
        text(markers.finishedAt()),
        work.exitCode(),
        markers.observedRetry() == 0 ? null : markers.observedRetry(),
        markers.restartSourceUid(),
        unlessEmpty(markers.dependenciesMet().stream().sorted().toList()),
        unlessEmpty(markers.hostFaults().stream().map(JobStatusBuilder::missing).toList()),
        job.getMetadata().getGeneration(),
        conditions(job, state, now));
  }

  static boolean edited(DynaJob job) {
    return stored(job).stream()
        .anyMatch(condition -> condition.observedGeneration() != job.getMetadata().getGeneration());
  }

  private static List<Condition> stored(DynaJob job) {
    return Optional.ofNullable(job.getStatus()).map(DynaJobStatus::conditions).orElse(List.of());
  }

  private static List<Condition> conditions(DynaJob job, JobState state, Instant now) {
    var conditions =
        new StatusConditionsBuilder(stored(job), job, now)
            .set("Scheduled", state.phase().active(), state.reason(), state.message())
            .set("Finished", state.phase().finished(), state.reason(), state.message());
    if (state.phase().finished()) {
      conditions.set(ApiValueFormat.of(state.phase()), true, state.reason(), state.message());
    }
    return health(conditions, state).list();
  }

  /** A job that merely waits is Ready, or Flux would time out waiting for it by day. */
  private static StatusConditionsBuilder health(
      StatusConditionsBuilder conditions, JobState state) {
    if (state.stalled()) {
      return conditions.stalled(state.reason(), state.message());
    }
    boolean waitsForIntervention =
        state.phase() == JobPhase.PENDING
            && ApiValueFormat.parse(WaitReason.class, state.reason())
                .filter(WaitReason::needsIntervention)
                .isPresent();
    return waitsForIntervention
        ? conditions.reconciling(state.reason(), state.message())
        : conditions.ready(ApiValueFormat.of(state.phase()), "The job needs nobody's help.");
  }

  private static Attempt attempt(ActiveAttempt attempt) {
    GangPlacement placement = attempt.placement();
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
        AttemptTermsMapper.write(placement),
        attempt.stop() == null ? null : stopping(attempt.stop()));
  }

  private static Attempt.Stopping stopping(ActiveAttempt.Stop stop) {
    String since = stop.since().toString();
    return stop.cause() == null
        ? new Attempt.Stopping(since, null, null)
        : new Attempt.Stopping(since, ApiValueFormat.of(stop.cause()), stop.message());
  }

  private static PastAttempt past(EndedAttempt ended) {
    return new PastAttempt(
        ended.number(),
        ended.hosts(),
        ended.pool(),
        ended.placedAt().toString(),
        ended.end().at().toString(),
        ApiValueFormat.of(ended.end().cause()),
        ended.end().message(),
        ended.end().host(),
        ended.resumedFrom(),
        ended.savedUpTo());
  }

  private static DynaJobStatus.Checkpoint checkpoint(LatestCheckpoint checkpoint) {
    return new DynaJobStatus.Checkpoint(
        checkpoint.number(),
        checkpoint.attempt(),
        checkpoint.committedAt().toString(),
        checkpoint.position(),
        checkpoint.bytes(),
        ApiValueFormat.of(checkpoint.took()));
  }

  private static DynaJobStatus.MissingOnHost missing(HostFaultReport report) {
    return new DynaJobStatus.MissingOnHost(
        report.host(),
        ApiValueFormat.of(report.lack().kind()),
        report.lack().subject(),
        report.at().toString(),
        report.count(),
        report.agentStartId(),
        report.othersHadIt());
  }

  private static <T> @Nullable List<T> unlessEmpty(List<T> items) {
    return items.isEmpty() ? null : items;
  }

  private static @Nullable String text(@Nullable Instant instant) {
    return instant == null ? null : instant.toString();
  }
}
