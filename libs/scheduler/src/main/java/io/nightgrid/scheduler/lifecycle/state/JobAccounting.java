package io.nightgrid.scheduler.lifecycle.state;

import static java.util.Objects.requireNonNull;

import io.nightgrid.common.Comparables;
import io.nightgrid.protocol.order.GangOrder;
import io.nightgrid.scheduler.model.job.GangPlacement;
import io.nightgrid.scheduler.model.site.JobTimeUsed;
import io.nightgrid.scheduler.model.site.SchedulerTimings;
import java.time.Duration;
import java.time.Instant;
import org.jspecify.annotations.Nullable;

/** The queue and machine type of a job's latest attempt, and the time used by all attempts. */
public record JobAccounting(
    @Nullable String queue, @Nullable String machineType, JobTimeUsed used) {
  public static final JobAccounting NONE = new JobAccounting(null, null, JobTimeUsed.NONE);

  public JobAccounting withPlacement(GangPlacement placement) {
    return new JobAccounting(placement.terms().queue(), placement.machineType(), used);
  }

  /** Charges an attempt that has ended. An attempt whose program never started costs nothing. */
  public JobAccounting charged(
      ActiveAttempt attempt, AttemptTermination end, SchedulerTimings timing) {
    GangPlacement placement = attempt.placement();
    Instant from = attempt.placedAt();
    Instant to = end.at();
    if (end.cause() == TerminationReason.LIMIT_REACHED) {
      // The planner counted from its own instant, and the agent stopped the gang by its own clock.
      from = Comparables.min(from, placement.startBy().minus(timing.startTimeout()));
      to = Comparables.max(to, requireNonNull(placement.departure()).stopAt());
    } else if (attempt.startedAt() == null || end.cause() == TerminationReason.HOST_FAULTY) {
      return this;
    }
    int ranks = placement.members().stream().mapToInt(GangOrder.Member::ranks).sum();
    double cpuRate = JobTimeUsed.cpuRate(ranks, placement.terms().cpuFactor());
    return new JobAccounting(queue, machineType, used.plus(Duration.between(from, to), cpuRate));
  }
}
