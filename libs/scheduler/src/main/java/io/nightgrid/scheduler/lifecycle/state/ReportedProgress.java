package io.nightgrid.scheduler.lifecycle.state;

import io.nightgrid.protocol.report.AttemptProgress;
import java.time.Duration;
import java.time.Instant;
import java.time.temporal.ChronoUnit;
import org.jspecify.annotations.Nullable;

/** A running gang's latest estimate, and any problem despite which its solver goes on. */
public record ReportedProgress(@Nullable Instant estimatedFinish, @Nullable String problem) {
  public static final ReportedProgress NONE = new ReportedProgress(null, null);

  private static final Duration STEADY_WITHIN = Duration.ofMinutes(5);
  private static final Duration MAX_PLAUSIBLE_ESTIMATE = Duration.ofDays(3650);

  /** To avoid a status write at each poll, an estimate is kept until it is off by a tenth. */
  ReportedProgress after(AttemptProgress progress, Instant now) {
    Instant estimate = progress.estimatedFinish();
    if (estimate == null
        || Duration.between(now, estimate).abs().compareTo(MAX_PLAUSIBLE_ESTIMATE) > 0) {
      return new ReportedProgress(estimatedFinish, progress.problem());
    }
    Duration tolerance = STEADY_WITHIN.plus(Duration.between(now, estimate).abs().dividedBy(10));
    boolean steady =
        estimatedFinish != null
            && Duration.between(estimatedFinish, estimate).abs().compareTo(tolerance) < 0;
    return new ReportedProgress(
        steady ? estimatedFinish : estimate.truncatedTo(ChronoUnit.SECONDS), progress.problem());
  }
}
