package io.nightgrid.core.lifecycle;

import io.nightgrid.core.model.Placement;
import io.nightgrid.report.CheckpointReport;
import java.time.Instant;
import org.jspecify.annotations.Nullable;

/**
 * One run of a job, while it holds hosts.
 *
 * @param startedAt when all its pods were running
 * @param resumedFrom the position of the checkpoint that it restored
 * @param stop set once it has begun to end
 */
public record Attempt(
    int number,
    Placement placement,
    Instant placedAt,
    @Nullable Instant startedAt,
    @Nullable String resumedFrom,
    @Nullable Stop stop) {

  Attempt placed(Placement newPlacement) {
    return new Attempt(number, newPlacement, placedAt, startedAt, resumedFrom, stop);
  }

  Attempt started(Instant now) {
    return startedAt != null
        ? this
        : new Attempt(number, placement, placedAt, now, resumedFrom, stop);
  }

  Attempt resumed(@Nullable CheckpointReport report) {
    return report == null
        ? this
        : new Attempt(number, placement, placedAt, startedAt, report.position(), stop);
  }

  Attempt stopping(Stop newStop) {
    return new Attempt(number, placement, placedAt, startedAt, resumedFrom, newStop);
  }

  EndedAttempt ended(End end, @Nullable String savedUpTo) {
    return new EndedAttempt(
        number, placement.hosts(), placement.pool(), placedAt, end, resumedFrom, savedUpTo);
  }

  /**
   * The beginning of the end.
   *
   * @param cause null if a launcher exited by itself, so that only the leader can say why
   */
  public record Stop(Instant since, @Nullable Ending cause, String message) {}
}
