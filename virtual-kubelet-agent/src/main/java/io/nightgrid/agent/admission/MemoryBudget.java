package io.nightgrid.agent.admission;

import io.nightgrid.agent.platform.SensorReading;
import io.nightgrid.protocol.order.RunOrder;
import java.util.List;

/**
 * The memory that a host can give to pods at one moment.
 *
 * @param bytes what the Node offers, or less if the owner's reserve would be touched
 */
public record MemoryBudget(long bytes) {
  public static final MemoryBudget UNLIMITED = new MemoryBudget(1L << 60);

  /** A launcher alone takes most of this. */
  private static final long MIN_POD_BYTES = 256L << 20;

  public static MemoryBudget of(List<SensorReading> readings, long reserveBytes) {
    return SensorReading.all(SensorReading.Memory.class, readings)
        .map(memory -> Math.min(memory.offeredBytes(), memory.availableBytes() - reserveBytes))
        .map(bytes -> new MemoryBudget(Math.max(0, bytes)))
        .findFirst()
        .orElse(UNLIMITED);
  }

  static long neededBy(RunOrder order) {
    return Math.max(MIN_POD_BYTES, order.job().memoryPerRankBytes() * order.member().ranks());
  }

  /** Returns the limit of a pod that shares the host: its cores' part, or more if it asked. */
  long shareOf(RunOrder order, int cores) {
    return Math.max(neededBy(order), bytes / cores * order.member().ranks());
  }
}
