package io.nightgrid.core.model;

import io.nightgrid.protocol.order.GangOrder;
import java.time.Duration;
import java.time.Instant;
import org.jspecify.annotations.Nullable;

/**
 * What an attempt was given beside its hosts, and on what conditions.
 *
 * @param queue null at a site without JobQueues
 * @param cpuFactor that of its slowest host, which sets a gang's pace
 * @param slot null if the job can't checkpoint
 * @param leaveFor why it has the departure that it has, if any
 * @param expectedEnd when it should finish, by the job's own run time
 * @param borrowedFrom the UID of the job for which some of its hosts are reserved
 */
public record Terms(
    @Nullable String queue,
    double cpuFactor,
    @Nullable Licenses licenses,
    @Nullable Slot slot,
    Leave leaveFor,
    @Nullable Instant expectedEnd,
    @Nullable String borrowedFrom,
    GangOrder.@Nullable PortRange mpiPorts) {
  public static final Terms NONE = new Terms(null, 1, null, null, Leave.WINDOW, null, null, null);

  /** Returns the time that the gang has to checkpoint and leave. */
  public Duration slotLength(Timing timing) {
    return slot == null ? timing.slotLength() : slot.length();
  }

  Terms leavingFor(Leave cause) {
    return new Terms(queue, cpuFactor, licenses, slot, cause, expectedEnd, borrowedFrom, mpiPorts);
  }

  /** What sets a departure. */
  public enum Leave {
    WINDOW,
    LIMIT,
    RESERVATION
  }
}
