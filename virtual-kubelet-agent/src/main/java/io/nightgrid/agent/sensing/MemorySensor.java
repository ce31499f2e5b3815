package io.nightgrid.agent.sensing;

import java.time.Duration;
import java.util.function.LongSupplier;

/** Senses how much memory is left for the owner. */
public record MemorySensor(LongSupplier availableBytes, long offeredBytes) implements Sensor {
  @Override
  public String name() {
    return "memory";
  }

  @Override
  public Duration rest(Pace pace) {
    return pace.rest(30_000, 5000, 250);
  }

  @Override
  public Observation.Memory read() {
    return new Observation.Memory(availableBytes.getAsLong(), offeredBytes);
  }
}
