package io.nightgrid.agent.sensing;

import io.nightgrid.agent.host.Logind;
import io.nightgrid.agent.host.Threads;
import io.nightgrid.agent.sensing.Observation.Input;
import java.io.IOException;
import java.io.InputStream;
import java.time.Duration;
import java.time.Instant;
import java.util.List;
import org.jspecify.annotations.Nullable;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/**
 * Senses who is logged in, whether Wayland sessions are in use, and a coming shutdown. While a pod
 * runs, each of logind's signals brings a reading at once.
 */
public final class LoginSensor implements Sensor {
  private static final Logger LOG = LoggerFactory.getLogger(LoginSensor.class);

  private final Logind logind;
  private volatile @Nullable Process monitor;
  private Pace pace = Pace.CLOSED;

  public LoginSensor(Logind logind) {
    this.logind = logind;
  }

  @Override
  public String name() {
    return "logind";
  }

  @Override
  public Duration rest(Pace pace) {
    return pace.rest(90_000, 15_000, 2000);
  }

  @Override
  public void prepare(Pace pace, Runnable readNow) throws IOException {
    this.pace = pace;
    if (pace != Pace.RUNNING) {
      close();
    } else if (monitor == null && logind.isPresent()) {
      Process started = logind.monitor();
      monitor = started;
      Threads.start("logind-signals", () -> relay(started, readNow));
    }
  }

  @Override
  public Observation read() throws IOException {
    if (!logind.isPresent()) {
      return Input.NEVER;
    }
    List<Logind.Session> sessions = logind.sessions();
    Instant nextReading = Instant.now().plus(rest(pace));
    return new Observation.Logins(
        sessions.isEmpty(),
        sessions.stream().map(one -> input(one, nextReading)).reduce(Input.NEVER, Input::and),
        logind.isShuttingDown());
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
   * from afar with no input device, so its own word counts, unless it is one that never gives it.
   */
  private static Input input(Logind.Session session, Instant nextReading) {
    if (!session.type().equals("wayland")) {
      return Input.NEVER;
    }
    boolean speaks = !session.hasSeat() || session.idleChanged().isAfter(Instant.EPOCH);
    Instant last = speaks && !session.idle() ? nextReading : session.idleChanged();
    return new Input(last).and(new Input(session.began()));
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
