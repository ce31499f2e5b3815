package io.nightgrid.agent.platform.linux.sensor;

import io.nightgrid.agent.platform.HostSensor;
import io.nightgrid.agent.platform.SensingPace;
import io.nightgrid.agent.platform.SensorReading;
import io.nightgrid.agent.platform.SensorReading.Input;
import io.nightgrid.agent.platform.linux.systemd.LogindClient;
import io.nightgrid.common.DaemonThreads;
import java.io.IOException;
import java.io.InputStream;
import java.time.Instant;
import java.util.List;
import org.jspecify.annotations.Nullable;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/**
 * Senses who is logged in, whether Wayland sessions are in use, and a coming sleep or shutdown.
 * Each of logind's signals brings a reading at once, since a sleep may be waiting for the agent.
 */
public final class LogindSensor extends HostSensor {
  private static final Logger LOG = LoggerFactory.getLogger(LogindSensor.class);

  private final LogindClient logind;
  private volatile @Nullable Process monitor;
  private SensingPace pace = SensingPace.CLOSED;
  private @Nullable Instant sleepRequestedAt;

  public LogindSensor(LogindClient logind) {
    super("logind", 90_000, 15_000, 2000);
    this.logind = logind;
  }

  @Override
  public void prepare(SensingPace pace, Runnable readNow) throws IOException {
    this.pace = pace;
    Process running = monitor;
    if ((running == null || !running.isAlive()) && logind.isPresent()) {
      Process started = logind.monitor();
      monitor = started;
      DaemonThreads.start("logind-signals", () -> relay(started, readNow));
    }
  }

  @Override
  public SensorReading read() throws IOException {
    if (!logind.isPresent()) {
      return Input.NEVER;
    }
    List<LogindClient.Session> sessions = logind.sessions();
    Instant nextReading = Instant.now().plus(interval(pace));
    LogindClient.Preparing preparing = logind.preparing();
    if (!preparing.forSleep()) {
      sleepRequestedAt = null;
    } else if (sleepRequestedAt == null) {
      sleepRequestedAt = Instant.now();
    }
    return new SensorReading.Logins(
        sessions.isEmpty(),
        sessions.stream().map(one -> input(one, nextReading)).reduce(Input.NEVER, Input::merge),
        preparing.forShutdown(),
        sleepRequestedAt);
  }

  @Override
  public void close() {
    Process running = monitor;
    monitor = null;
    if (running != null) {
      running.destroyForcibly();
    }
  }

  /**
   * Terminals and X servers are sensed directly and more exactly. A Wayland desktop can be driven
   * remotely with no input device, so its idle hint counts, unless the desktop never sets one.
   */
  private static Input input(LogindClient.Session session, Instant nextReading) {
    if (!session.type().equals("wayland")) {
      return Input.NEVER;
    }
    boolean reportsIdleness = !session.hasSeat() || session.idleChanged().isAfter(Instant.EPOCH);
    Instant last = reportsIdleness && !session.idle() ? nextReading : session.idleChanged();
    return new Input(last).merge(new Input(session.began()));
  }

  private static void relay(Process monitor, Runnable readNow) {
    var ignored = new byte[4096];
    try (InputStream signals = monitor.getInputStream()) {
      while (signals.read(ignored) >= 0) {
        readNow.run();
      }
    } catch (IOException e) {
      LOG.debug("logind's signals broke off", e);
    }
  }
}
