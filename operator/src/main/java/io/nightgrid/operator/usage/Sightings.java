package io.nightgrid.operator.usage;

import static java.util.Objects.requireNonNullElse;

import io.nightgrid.api.names.ApiNames;
import io.nightgrid.api.v1alpha1.Attempt;
import io.nightgrid.api.v1alpha1.DesktopPoolStatus;
import io.nightgrid.api.v1alpha1.DynaJob;
import io.nightgrid.api.v1alpha1.DynaJobStatus;
import io.nightgrid.api.v1alpha1.PastAttempt;
import io.nightgrid.core.model.Words;
import io.nightgrid.core.scheduling.DesktopState;
import io.nightgrid.core.usage.Heading;
import io.nightgrid.core.usage.Run;
import java.time.Instant;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.Optional;
import java.util.TreeMap;
import org.jspecify.annotations.Nullable;

/** Reads from statuses what the ledger counts. */
final class Sightings {
  private static final int LONGEST_NAME = 63;

  /** The end of a UID is random, and 48 bits tell apart the jobs that run at one time. */
  private static final int DIGITS_OF_UID = 12;

  private Sightings() {}

  /**
   * Returns the job's attempts that hold hosts or have ended since that second.
   *
   * @param deletedAt set if the job is gone, which ends its attempt
   */
  static List<Run> runs(DynaJob job, long since, @Nullable Instant deletedAt) {
    DynaJobStatus status = job.getStatus();
    if (status == null) {
      return List.of();
    }
    var runs = new ArrayList<Run>();
    List<PastAttempt> history = requireNonNullElse(status.history(), List.of());
    for (int index = history.size() - 1;
        index >= 0 && second(history.get(index).endedAt()) >= since;
        index--) {
      runs.add(0, ended(job, history.get(index)));
    }
    if (status.attempt() != null) {
      runs.add(active(job, status.attempt(), deletedAt));
    }
    return runs;
  }

  /** Returns how many of a pool's desktops are in each state, if the pool is lending. */
  static Optional<Map<String, Long>> desktops(@Nullable DesktopPoolStatus status) {
    if (status == null
        || status.conditions() == null
        || status.conditions().stream()
            .noneMatch(each -> each.type().equals("Lending") && each.status().equals("True"))) {
      return Optional.empty();
    }
    var counts = new TreeMap<String, Long>();
    Map<String, Integer> excluded = requireNonNullElse(status.excluded(), Map.of());
    excluded.forEach((reason, count) -> counts.put(reason, count.longValue()));
    Map<String, Integer> states = requireNonNullElse(status.states(), Map.of());
    Arrays.stream(DesktopState.values())
        .filter(DesktopState::fit)
        .map(Words::of)
        .filter(states::containsKey)
        .forEach(state -> counts.put(state, states.getOrDefault(state, 0).longValue()));
    return Optional.of(counts);
  }

  private static Run active(DynaJob job, Attempt attempt, @Nullable Instant deletedAt) {
    List<String> hosts = attempt.hosts().stream().map(Attempt.Host::node).toList();
    long from = second(attempt.placedAt());
    Optional<Long> saved = checkpoint(job, attempt.number());
    return new Run(
        gang(job, attempt.number(), attempt.pool(), hosts),
        from,
        deletedAt == null ? from : deletedAt.getEpochSecond(),
        saved.orElse(from),
        saved.stream().toList(),
        deletedAt == null ? null : Run.End.DELETED);
  }

  private static Run ended(DynaJob job, PastAttempt past) {
    long from = second(past.placedAt());
    long to = second(past.endedAt());
    Optional<Long> saved = checkpoint(job, past.number());
    // The status times only the newest checkpoint. Where that is a later attempt's, none is blamed.
    long savedAt = saved.orElse(past.savedUpTo() == null ? from : to);
    return new Run(
        gang(job, past.number(), past.pool(), past.nodes()),
        from,
        to,
        savedAt,
        saved.stream().toList(),
        new Run.End(past.reason(), culprit(past)));
  }

  /** The message of an ending that one host has caused names that host first. */
  private static @Nullable String culprit(PastAttempt past) {
    return Arrays.stream(past.message().split("\\.? |\\.$"))
        .filter(past.nodes()::contains)
        .findFirst()
        .orElse(null);
  }

  private static Optional<Long> checkpoint(DynaJob job, int attempt) {
    return Optional.ofNullable(job.getStatus().lastCheckpoint())
        .filter(last -> last.attempt() == attempt)
        .map(last -> second(last.committedAt()));
  }

  private static Run.Gang gang(
      DynaJob job, int attempt, @Nullable String pool, List<String> hosts) {
    String uid = job.getMetadata().getUid();
    String name = job.getMetadata().getName();
    return new Run.Gang(
        uid.substring(Math.max(0, uid.length() - DIGITS_OF_UID)) + "/" + attempt,
        name.substring(0, Math.min(name.length(), LONGEST_NAME)),
        attempt,
        new Heading(
            job.getMetadata().getNamespace(),
            requireNonNullElse(job.getStatus().queueName(), ""),
            requireNonNullElse(pool, ""),
            job.getMetadata().getLabels().getOrDefault(ApiNames.VO, "").toLowerCase(Locale.ROOT)),
        job.getSpec().ranks(),
        hosts);
  }

  private static long second(String instant) {
    return Instant.parse(instant).getEpochSecond();
  }
}
