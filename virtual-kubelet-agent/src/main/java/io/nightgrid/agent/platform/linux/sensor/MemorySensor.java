package io.nightgrid.agent.platform.linux.sensor;

import io.nightgrid.agent.platform.HostSensor;
import io.nightgrid.agent.platform.SensingPace;
import io.nightgrid.agent.platform.SensorReading;
import java.time.Duration;
import java.util.function.LongSupplier;

/** Senses how much memory is left for the owner. */
public record MemorySensor(LongSupplier availableBytes, long offeredBytes) implements HostSensor {
  @Override
  public String name() {
    return "memory";
  }

  @Override
  public Duration interval(SensingPace pace) {
    return pace.interval(30_000, 5000, 250);
  }

  @Override
  public SensorReading.Memory read() {
    return new SensorReading.Memory(availableBytes.getAsLong(), offeredBytes);
  }
}
