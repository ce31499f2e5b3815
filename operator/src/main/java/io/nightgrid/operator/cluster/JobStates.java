package io.nightgrid.operator.cluster;

import static java.util.Objects.requireNonNullElse;

import io.nightgrid.api.v1alpha1.DynaJobStatus;
import io.nightgrid.api.v1alpha1.PastAttempt;
import io.nightgrid.core.lifecycle.Account;
import io.nightgrid.core.lifecycle.Attempt;
import io.nightgrid.core.lifecycle.Checkpoint;
import io.nightgrid.core.lifecycle.End;
import io.nightgrid.core.lifecycle.EndedAttempt;
import io.nightgrid.core.lifecycle.Ending;
import io.nightgrid.core.lifecycle.JobState;
import io.nightgrid.core.lifecycle.Phase;
import io.nightgrid.core.lifecycle.Report;
import io.nightgrid.core.model.Placement;
import io.nightgrid.core.model.Usage;
import io.nightgrid.core.model.Words;
import io.nightgrid.protocol.order.GangOrder;
import io.nightgrid.protocol.order.StopDeadlines;
import java.time.Duration;
import java.time.Instant;
import java.util.List;
import java.util.Optional;
import org.jspecify.annotations.Nullable;

/** Reads a job's state from its status. */
public final class JobStates {
  private JobStates() {}

  public static JobState of(@Nullable DynaJobStatus status) {
    if (status == null || status.phase() == null) {
      return JobState.NEW;
    }
    return new JobState(
        Words.parse(Phase.class, status.phase())
            .orElseThrow(
                () ->
                    new IllegalStateException(
                        "This release knows no phase " + status.phase() + ".")),
        requireNonNullElse(status.reason(), ""),
        requireNonNullElse(status.message(), ""),
        status.attempt() == null ? null : attempt(status.attempt(), status),
        status.history() == null
            ? List.of()
            : status.history().stream().map(JobStates::ended).toList(),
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
        new JobState.Marks(
            instant(status.finishedAt()),
            requireNonNullElse(status.observedRetry(), 0),
            status.restartFromUid()));
  }

  private static Account account(DynaJobStatus status) {
    DynaJobStatus.Used used = status.used();
    return new Account(
        status.queueName(),
        status.machineType(),
        used == null
            ? Usage.NONE
            : new Usage(Specs.duration(used.runTime()), Specs.duration(used.cpuTime())));
  }

  private static Attempt attempt(io.nightgrid.api.v1alpha1.Attempt stored, DynaJobStatus status) {
    Instant stopAt = instant(stored.stopAt());
    Instant goneBy = instant(stored.goneBy());
    var placement =
        new Placement(
            stored.hosts().stream()
                .map(host -> new GangOrder.Member(host.node(), host.address(), host.ranks()))
                .toList(),
            stored.machineType(),
            stored.pool(),
            stored.port(),
            Instant.parse(stored.startBy()),
            stopAt == null || goneBy == null ? null : new StopDeadlines(stopAt, goneBy),
            StoredTerms.read(stored.terms(), status.queueName()));
    Attempt.Stop stop =
        Optional.ofNullable(stored.stopping())
            .map(
                stopping ->
                    new Attempt.Stop(
                        Instant.parse(stopping.since()),
                        stopping.reason() == null ? null : ending(stopping.reason()),
                        requireNonNullElse(stopping.message(), "")))
            .orElse(null);
    return new Attempt(
        stored.number(),
        placement,
        Instant.parse(stored.placedAt()),
        instant(stored.startedAt()),
        stored.resumedFrom(),
        stop,
        new Report(instant(status.estimatedFinish()), status.problem()));
  }

  private static EndedAttempt ended(PastAttempt past) {
    return new EndedAttempt(
        past.number(),
        past.nodes(),
        past.pool(),
        Instant.parse(past.placedAt()),
        new End(Instant.parse(past.endedAt()), ending(past.reason()), past.message()),
        past.resumedFrom(),
        past.savedUpTo());
  }

  private static Ending ending(String reason) {
    return Words.parse(Ending.class, reason).orElse(Ending.INTERRUPTED);
  }

  private static @Nullable Checkpoint checkpoint(DynaJobStatus.@Nullable Checkpoint stored) {
    return stored == null
        ? null
        : new Checkpoint(
            stored.number(),
            stored.attempt(),
            Instant.parse(stored.committedAt()),
            stored.position(),
            stored.bytes(),
            stored.took() == null ? Duration.ZERO : Specs.duration(stored.took()));
  }

  private static @Nullable Instant instant(@Nullable String text) {
    return text == null ? null : Instant.parse(text);
  }
}
