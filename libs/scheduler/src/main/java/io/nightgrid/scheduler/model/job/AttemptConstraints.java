package io.nightgrid.scheduler.model.job;

import io.nightgrid.protocol.order.GangOrder;
import io.nightgrid.scheduler.model.site.LicenseSeats;
import io.nightgrid.scheduler.model.site.SchedulerTimings;
import java.time.Duration;
import java.time.Instant;
import org.jspecify.annotations.Nullable;

/**
 * The queue, licenses, checkpoint slots and ports of an attempt, and what limits its time.
 *
 * @param queue null at a site without JobQueues
 * @param cpuFactor the factor of the slowest host, which sets a gang's pace
 * @param slot null if the job can't checkpoint
 * @param departureCause what set the attempt's departure, if it has one
 * @param expectedEnd when the attempt should finish, by the job's stated run time
 * @param borrowedFrom the UID of the job into whose reservation the attempt was backfilled
 */
public record AttemptConstraints(
    @Nullable String queue,
    double cpuFactor,
    @Nullable LicenseSeats licenses,
    @Nullable CheckpointSlotSchedule slot,
    DepartureCause departureCause,
    @Nullable Instant expectedEnd,
    @Nullable String borrowedFrom,
    GangOrder.@Nullable PortRange mpiPorts) {
  public static final AttemptConstraints NONE =
      new AttemptConstraints(null, 1, null, null, DepartureCause.WINDOW, null, null, null);

  /** Returns the time that the gang has to checkpoint and leave. */
  public Duration slotLength(SchedulerTimings timing) {
    return slot == null ? timing.slotLength() : slot.length();
  }

  AttemptConstraints withDepartureCause(DepartureCause cause) {
    return new AttemptConstraints(
        queue, cpuFactor, licenses, slot, cause, expectedEnd, borrowedFrom, mpiPorts);
  }

  /** What sets a departure. */
  public enum DepartureCause {
    WINDOW,
    LIMIT,
    RESERVATION
  }
}
