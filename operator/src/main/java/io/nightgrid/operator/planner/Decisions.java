package io.nightgrid.operator.planner;

import io.nightgrid.core.model.JobId;
import io.nightgrid.core.model.Verdict;
import io.nightgrid.core.scheduling.Plan;
import java.time.Instant;
import java.util.Map;
import java.util.Optional;

/** The outcome of one planning cycle, as reconcilers read it. It never changes. */
public final class Decisions {
  private final Plan plan;
  private final Map<JobId, Ledger.Booking> bookings;

  Decisions(Plan plan, Map<JobId, Ledger.Booking> bookings) {
    this.plan = plan;
    this.bookings = bookings;
  }

  public Plan plan() {
    return plan;
  }

  /** Returns the verdict on a job. A start is given only to the version that it was booked for. */
  public Optional<Verdict> verdict(JobId job, String version) {
    Ledger.Booking booking = bookings.get(job);
    if (booking != null && booking.version().equals(version)) {
      return Optional.of(booking.start());
    }
    return Optional.ofNullable(plan.jobs().get(job))
        .filter(verdict -> !(verdict instanceof Verdict.Start));
  }

  /** Returns when time alone can next change a decision. */
  Instant reviewAt() {
    return bookings.values().stream()
        .map(booking -> booking.start().placement().startBy())
        .reduce(plan.reviewAt(), (one, other) -> one.isBefore(other) ? one : other);
  }
}
