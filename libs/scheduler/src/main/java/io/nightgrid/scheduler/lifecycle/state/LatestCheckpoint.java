package io.nightgrid.scheduler.lifecycle.state;

import io.nightgrid.protocol.report.CheckpointReport;
import java.time.Duration;
import java.time.Instant;
import org.jspecify.annotations.Nullable;

/** A job's newest committed checkpoint, as recorded in its status. */
public record LatestCheckpoint(
    int number, int attempt, Instant committedAt, String position, long bytes, Duration took) {
  private static final Duration MAX_PLAUSIBLE_DURATION = Duration.ofDays(1);

  /** The report comes from a process of the job's user, so required fields may be missing. */
  static @Nullable LatestCheckpoint of(@Nullable CheckpointReport report) {
    if (report == null || report.committedAt() == null || report.position() == null) {
      return null;
    }
    return new LatestCheckpoint(
        report.number(),
        report.attempt(),
        report.committedAt(),
        report.position(),
        report.bytes(),
        plausible(report.took()));
  }

  private static Duration plausible(@Nullable Duration took) {
    return took == null || took.isNegative() || took.compareTo(MAX_PLAUSIBLE_DURATION) > 0
        ? Duration.ZERO
        : Duration.ofMillis(took.toMillis());
  }
}
