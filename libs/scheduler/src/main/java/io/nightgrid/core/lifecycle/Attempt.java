package io.nightgrid.core.lifecycle;

import io.nightgrid.core.model.Placement;
import io.nightgrid.core.model.Terms;
import io.nightgrid.protocol.order.StopDeadlines;
import io.nightgrid.protocol.report.AttemptProgress;
import io.nightgrid.protocol.report.CheckpointReport;
import java.time.Duration;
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
    @Nullable Stop stop,
    Report report) {

  private static final Duration CLOCK_SKEW = Duration.ofSeconds(30);

  Attempt placed(Placement newPlacement) {
    return new Attempt(number, newPlacement, placedAt, startedAt, resumedFrom, stop, report);
  }

  Attempt started(Instant now) {
    return startedAt != null
        ? this
        : new Attempt(number, placement, placedAt, now, resumedFrom, stop, report);
  }

  Attempt resumed(@Nullable CheckpointReport restored) {
    return restored == null
        ? this
        : new Attempt(number, placement, placedAt, startedAt, restored.position(), stop, report);
  }

  Attempt reporting(AttemptProgress progress, Instant now) {
    return new Attempt(
        number, placement, placedAt, startedAt, resumedFrom, stop, report.after(progress, now));
  }

  /** Returns why it stops when its time is up. An agent may say so sooner, for its own window. */
  Stop timeUp(Instant now) {
    StopDeadlines departure = placement.departure();
    boolean due = departure != null && now.plus(CLOCK_SKEW).isAfter(departure.stopAt());
    return switch (due ? placement.terms().leaveFor() : Terms.Leave.WINDOW) {
      case WINDOW -> new Stop(now, Ending.WINDOW_CLOSED, "The desktops' window is closing.");
      case LIMIT ->
          new Stop(now, Ending.LIMIT_REACHED, "The job has reached a limit of its queue.");
      case RESERVATION ->
          new Stop(
              now,
              Ending.HOSTS_RESERVED,
              "The hosts that it borrowed are due to a job ahead of it.");
    };
  }

  Attempt stopping(Stop newStop) {
    return new Attempt(number, placement, placedAt, startedAt, resumedFrom, newStop, report);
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
