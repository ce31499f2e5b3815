package io.nightgrid.scheduler.model.job;

import java.time.Instant;
import java.util.Optional;
import java.util.Set;
import org.jspecify.annotations.Nullable;

/** What the scheduler has decided about one job. */
public sealed interface SchedulingDecision {
  /** Start attempt number {@code attempt} with this solver, on these hosts. */
  record Start(int attempt, String solver, GangPlacement placement) implements SchedulingDecision {}

  /** Wait. The message holds nothing that changes as other jobs come and go. */
  record Wait(WaitReason reason, String message) implements SchedulingDecision {
    /** Returns the result of a check that holds a job back. */
    public static Optional<Wait> because(WaitReason reason, String message) {
      return Optional.of(new Wait(reason, message));
    }
  }

  /**
   * The deadlines and lost hosts of a running attempt.
   *
   * @param closes when the first of its desktops closes, which may be past; null if it has none
   * @param recalledAt when the reservation that the attempt was backfilled into begins, which may
   *     be past
   * @param queueCloses when its queue closes for maintenance, which may be past
   */
  record Continue(
      int attempt,
      @Nullable Instant closes,
      Set<String> lostHosts,
      @Nullable Instant recalledAt,
      @Nullable Instant queueCloses)
      implements SchedulingDecision {
    public Continue {
      lostHosts = Set.copyOf(lostHosts);
    }
  }
}
