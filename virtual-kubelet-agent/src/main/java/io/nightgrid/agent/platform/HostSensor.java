package io.nightgrid.agent.platform;

import java.io.IOException;
import java.time.Duration;

/** One way of looking at the host. Each has a thread to itself, so it may block, or even hang. */
public interface HostSensor {
  /** Returns a word for messages, such as "disk". */
  String name();

  /** Returns how long to rest between readings. */
  Duration interval(SensingPace pace);

  /** Comes before each reading. A sensor that hears of a change can ask for the next one early. */
  default void prepare(SensingPace pace, Runnable readNow) throws IOException {}

  /** An exception's message is published on the Node, so it must name no user. */
  SensorReading read() throws IOException;

  /** Lets go of what the sensor holds open. Safe on any thread. */
  default void close() {}
}
