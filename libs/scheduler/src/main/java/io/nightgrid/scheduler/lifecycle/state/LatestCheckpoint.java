package io.nightgrid.scheduler.lifecycle.state;

import io.nightgrid.protocol.report.CheckpointReport;
import java.time.Duration;
import java.time.Instant;
import java.util.Optional;
import org.jspecify.annotations.Nullable;

/** A job's newest committed checkpoint, as recorded in its status. */
public record LatestCheckpoint(
    int number, int attempt, Instant committedAt, String position, long bytes, Duration took) {
  private static final Duration MAX_PLAUSIBLE_DURATION = Duration.ofDays(1);

  /** The report comes from a process of the job's user, so required fields may be missing. */
  static Optional<LatestCheckpoint> of(@Nullable CheckpointReport report) {
    return Optional.ofNullable(report)
        .filter(each -> each.committedAt() != null && each.position() != null)
        .map(
            each ->
                new LatestCheckpoint(
                    each.number(),
                    each.attempt(),
                    each.committedAt(),
                    each.position(),
                    each.bytes(),
                    plausible(each.took())));
  }

  private static Duration plausible(@Nullable Duration took) {
    return took == null || took.isNegative() || took.compareTo(MAX_PLAUSIBLE_DURATION) > 0
        ? Duration.ZERO
        : Duration.ofMillis(took.toMillis());
  }
}
