package io.nightgrid.agent.sensing;

import io.nightgrid.agent.host.Loop;
import java.io.IOException;
import java.time.Duration;
import java.util.List;
import java.util.concurrent.CountDownLatch;
import java.util.concurrent.TimeUnit;
import org.jspecify.annotations.Nullable;

/** Keeps the latest observation of every sensor, so that asking for them never blocks. */
public final class Sensors implements AutoCloseable {
  private final List<Watch> watches;
  private final Duration patience;
  private final CountDownLatch firstReadings;
  private volatile Pace pace = Pace.CLOSED;

  /** A sensor whose reading takes longer than {@code patience} counts as hanging. */
  public Sensors(List<Sensor> sensors, Duration patience) {
    this.watches = sensors.stream().map(Watch::new).toList();
    this.patience = patience;
    this.firstReadings = new CountDownLatch(sensors.size());
  }

  /** Returns once every sensor has answered or counts as hanging. */
  public void start(Runnable onChange) throws InterruptedException {
    watches.forEach(watch -> watch.loop.start(() -> watch.read(onChange)));
    firstReadings.await(patience.toNanos(), TimeUnit.NANOSECONDS);
  }

  public List<Observation> observations() {
    return watches.stream().map(Watch::current).toList();
  }

  /** Sets the pace. A change takes effect with a fresh reading at once. */
  public void pace(Pace next) {
    if (pace != next) {
      pace = next;
      watches.forEach(watch -> watch.loop.wake());
    }
  }

  @Override
  public void close() {
    watches.forEach(
        watch -> {
          watch.loop.close();
          watch.sensor.close();
        });
  }

  private record Reading(Observation observation, long staleAtNanos) {}

  private final class Watch {
    private final Sensor sensor;
    private final Loop loop;
    private volatile @Nullable Reading last;

    Watch(Sensor sensor) {
      this.sensor = sensor;
      this.loop = new Loop("sense-" + sensor.name());
    }

    Observation current() {
      Reading reading = last;
      return reading == null || System.nanoTime() - reading.staleAtNanos() > 0
          ? new Observation.Fault(sensor.name(), "it does not answer")
          : reading.observation();
    }

    Duration read(Runnable onChange) {
      Observation found;
      Pace now = pace;
      try {
        sensor.prepare(now, loop::wake);
        found = sensor.read();
      } catch (IOException | RuntimeException e) {
        found =
            new Observation.Fault(
                sensor.name(),
                e.getClass() == IOException.class ? String.valueOf(e.getMessage()) : e.toString());
      }
      boolean first = last == null;
      boolean changed = !found.equals(current());
      Duration rest = sensor.rest(now);
      last = new Reading(found, System.nanoTime() + rest.plus(patience).toNanos());
      if (first) {
        firstReadings.countDown();
      }
      if (changed) {
        onChange.run();
      }
      return rest;
    }
  }
}
