package io.nightgrid.agent.platform;

import java.io.IOException;
import java.time.Duration;

/**
 * One source of readings about the owner or the host. Each sensor has a thread to itself. A sensor
 * that throws or hangs makes the host unavailable, so none needs a timeout of its own.
 */
public interface HostSensor {
  /** Returns a word for messages, such as "disk". Must not block. */
  String name();

  /** Returns the time between readings at this pace. Must not block. */
  Duration interval(SensingPace pace);

  /**
   * Called before every reading, and may block.
   *
   * @param readNow asks for the next reading at once; it never blocks and is safe on any thread
   */
  default void prepare(SensingPace pace, Runnable readNow) throws IOException {}

  /** May block. An exception's message is published on the Node, so it must name no user. */
  SensorReading read() throws IOException;

  /** Releases what the sensor holds open. May be called twice, and on any thread during a read. */
  default void close() {}
}
