package io.nightgrid.agent.platform;

import java.io.IOException;
import java.time.Duration;
import java.util.function.Function;

/**
 * One source of readings about the owner or the host. Each sensor has a thread to itself. A sensor
 * that throws or hangs makes the host unavailable, so none needs a timeout of its own.
 */
public abstract class HostSensor {
  private final String name;
  private final Function<SensingPace, Duration> interval;

  /** Takes a word for messages, such as "disk", and the time between readings at each pace. */
  protected HostSensor(String name, long closedMillis, long openMillis, long runningMillis) {
    this.name = name;
    this.interval = pace -> pace.interval(closedMillis, openMillis, runningMillis);
  }

  public final String name() {
    return name;
  }

  public final Duration interval(SensingPace pace) {
    return interval.apply(pace);
  }

  /** Says whether this sensor notices people. If such a one fails, pods get no time to save. */
  public boolean sensesPresence() {
    return true;
  }

  /**
   * Called before every reading, and may block.
   *
   * @param readNow asks for the next reading at once; it never blocks and is safe on any thread
   */
  public void prepare(SensingPace pace, Runnable readNow) throws IOException {}

  /** May block. An exception's message is published on the Node, so it must name no user. */
  public abstract SensorReading read() throws IOException;

  /** Releases what the sensor holds open. May be called twice, and on any thread during a read. */
  public void close() {}
}
