package io.nightgrid.agent.platform.linux.sensor;

import io.nightgrid.agent.platform.HostSensor;
import io.nightgrid.agent.platform.SensorReading;
import java.util.function.LongSupplier;

/** Senses how much memory is left for the owner. */
public final class MemorySensor extends HostSensor {
  private final LongSupplier availableBytes;
  private final long offeredBytes;

  public MemorySensor(LongSupplier availableBytes, long offeredBytes) {
    super("memory", 30_000, 5000, 250);
    this.availableBytes = availableBytes;
    this.offeredBytes = offeredBytes;
  }

  @Override
  public boolean sensesPresence() {
    return false;
  }

  @Override
  public SensorReading.Memory read() {
    return new SensorReading.Memory(availableBytes.getAsLong(), offeredBytes);
  }
}
