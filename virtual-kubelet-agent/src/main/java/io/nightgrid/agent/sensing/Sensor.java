package io.nightgrid.agent.sensing;

import java.io.IOException;
import java.time.Duration;

/** One way of looking at the host. Each has a thread to itself, so it may block, or even hang. */
public interface Sensor {
  /** Returns a word for messages, such as "disk". */
  String name();

  /**
   * Returns how long to rest between readings. The agent must be quick at night and cheap by day.
   */
  Duration rest(boolean podsRunning);

  Observation read() throws IOException;
}
