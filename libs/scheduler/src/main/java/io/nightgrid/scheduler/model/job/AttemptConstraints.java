package io.nightgrid.scheduler.model.job;

import io.nightgrid.protocol.order.GangOrder;
import io.nightgrid.scheduler.model.site.LicenseSeats;
import io.nightgrid.scheduler.model.site.SchedulerTimings;
import java.time.Duration;
import java.time.Instant;
import org.jspecify.annotations.Nullable;

/**
 * What an attempt was given beside its hosts, and on what conditions.
 *
 * @param queue null at a site without JobQueues
 * @param cpuFactor that of its slowest host, which sets a gang's pace
 * @param slot null if the job can't checkpoint
 * @param departureCause why it has the departure that it has, if any
 * @param expectedEnd when it should finish, by the job's own run time
 * @param borrowedFrom the UID of the job for which some of its hosts are reserved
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
