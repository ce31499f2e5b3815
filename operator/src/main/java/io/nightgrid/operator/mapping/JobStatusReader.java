package io.nightgrid.operator.mapping;

import static java.util.Objects.requireNonNull;
import static java.util.Objects.requireNonNullElse;

import io.nightgrid.api.v1alpha1.Attempt;
import io.nightgrid.api.v1alpha1.DynaJobStatus;
import io.nightgrid.api.v1alpha1.PastAttempt;
import io.nightgrid.common.DurationParser;
import io.nightgrid.protocol.order.GangOrder;
import io.nightgrid.protocol.order.StopDeadlines;
import io.nightgrid.scheduler.lifecycle.state.ActiveAttempt;
import io.nightgrid.scheduler.lifecycle.state.AttemptTermination;
import io.nightgrid.scheduler.lifecycle.state.EndedAttempt;
import io.nightgrid.scheduler.lifecycle.state.HostFaultReport;
import io.nightgrid.scheduler.lifecycle.state.JobAccounting;
import io.nightgrid.scheduler.lifecycle.state.JobPhase;
import io.nightgrid.scheduler.lifecycle.state.JobState;
import io.nightgrid.scheduler.lifecycle.state.LatestCheckpoint;
import io.nightgrid.scheduler.lifecycle.state.ReportedProgress;
import io.nightgrid.scheduler.lifecycle.state.TerminationReason;
import io.nightgrid.scheduler.model.job.GangPlacement;
import io.nightgrid.scheduler.model.job.HostLack;
import io.nightgrid.scheduler.model.site.ApiValueFormat;
import io.nightgrid.scheduler.model.site.JobTimeUsed;
import java.time.Duration;
import java.time.Instant;
import java.util.List;
import java.util.Optional;
import java.util.Set;
import org.jspecify.annotations.Nullable;

/** Reads a job's state from its status. */
public final class JobStatusReader {
  private JobStatusReader() {}

  public static JobState of(@Nullable DynaJobStatus status) {
    if (status == null || status.phase() == null) {
      return JobState.NEW;
    }
    JobPhase phase = ApiValueFormat.parse(JobPhase.class, status.phase()).orElse(null);
    if (phase == null) {
      throw new IllegalStateException("This release knows no phase " + status.phase() + ".");
    }
    return new JobState(
        phase,
        requireNonNullElse(status.reason(), ""),
        requireNonNullElse(status.message(), ""),
        status.attempt() == null ? null : attempt(status.attempt(), status),
        status.history() == null
            ? List.of()
            : status.history().stream().map(JobStatusReader::ended).toList(),
        new JobState.Work(
            status.solverName(),
            checkpoint(status.lastCheckpoint()),
            status.percentDone(),
            status.exitCode(),
            account(status),
            status.whyNoCheckpoint()),
        new JobState.Retry(
            instant(status.requeuedAt()),
            requireNonNullElse(status.fruitlessAttempts(), 0),
            instant(status.retryAt())),
        markers(status));
  }

  private static JobState.Markers markers(DynaJobStatus status) {
    List<DynaJobStatus.MissingOnHost> faults = requireNonNullElse(status.hostFaults(), List.of());
    return new JobState.Markers(
        instant(status.finishedAt()),
        requireNonNullElse(status.observedRetry(), 0),
        status.restartFromUid(),
        Set.copyOf(requireNonNullElse(status.dependenciesMet(), List.of())),
        faults.stream().flatMap(each -> report(each).stream()).toList());
  }

  /** Leaves out the kinds of a later release. */
  private static Optional<HostFaultReport> report(DynaJobStatus.MissingOnHost stored) {
    return ApiValueFormat.parse(HostLack.Kind.class, stored.kind())
        .map(
            kind ->
                new HostFaultReport(
                    requireNonNull(stored.node()),
                    new HostLack(kind, requireNonNull(stored.subject())),
                    Instant.parse(stored.at()),
                    Math.max(1, stored.count()),
                    stored.agentStartId(),
                    stored.othersHadIt()));
  }

  private static JobAccounting account(DynaJobStatus status) {
    DynaJobStatus.Used used = status.used();
    return new JobAccounting(
        status.queueName(),
        status.machineType(),
        used == null
            ? JobTimeUsed.NONE
            : new JobTimeUsed(
                DurationParser.parse(used.runTime()), DurationParser.parse(used.cpuTime())));
  }

  private static ActiveAttempt attempt(Attempt stored, DynaJobStatus status) {
    Instant stopAt = instant(stored.stopAt());
    Instant goneBy = instant(stored.goneBy());
    var placement =
        new GangPlacement(
            stored.hosts().stream()
                .map(host -> new GangOrder.Member(host.node(), host.address(), host.ranks()))
                .toList(),
            stored.machineType(),
            stored.pool(),
            stored.port(),
            Instant.parse(stored.startBy()),
            stopAt == null || goneBy == null ? null : new StopDeadlines(stopAt, goneBy),
            AttemptTermsMapper.read(stored.terms(), status.queueName()));
    var stopping = stored.stopping();
    ActiveAttempt.Stop stop =
        stopping == null
            ? null
            : new ActiveAttempt.Stop(
                Instant.parse(stopping.since()),
                stopping.reason() == null ? null : terminationReason(stopping.reason()),
                requireNonNullElse(stopping.message(), ""));
    return new ActiveAttempt(
        stored.number(),
        placement,
        Instant.parse(stored.placedAt()),
        instant(stored.startedAt()),
        stored.resumedFrom(),
        stop,
        new ReportedProgress(instant(status.estimatedFinish()), status.problem()));
  }

  private static EndedAttempt ended(PastAttempt past) {
    TerminationReason cause = terminationReason(past.reason());
    return new EndedAttempt(
        past.number(),
        past.nodes(),
        past.pool(),
        Instant.parse(past.placedAt()),
        new AttemptTermination(Instant.parse(past.endedAt()), cause, past.message(), past.host()),
        past.resumedFrom(),
        past.savedUpTo());
  }

  private static TerminationReason terminationReason(String reason) {
    return ApiValueFormat.parse(TerminationReason.class, reason)
        .orElse(TerminationReason.INTERRUPTED);
  }

  private static @Nullable LatestCheckpoint checkpoint(DynaJobStatus.@Nullable Checkpoint stored) {
    return stored == null
        ? null
        : new LatestCheckpoint(
            stored.number(),
            stored.attempt(),
            Instant.parse(stored.committedAt()),
            stored.position(),
            stored.bytes(),
            stored.took() == null ? Duration.ZERO : DurationParser.parse(stored.took()));
  }

  private static @Nullable Instant instant(@Nullable String text) {
    return text == null ? null : Instant.parse(text);
  }
}
