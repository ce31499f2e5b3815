package io.nightgrid.agent.platform.linux.systemd;

import io.nightgrid.agent.concurrent.WakeableLoop;
import io.nightgrid.agent.platform.linux.os.SystemCommandRunner;
import java.io.IOException;
import java.time.Duration;
import java.time.temporal.ChronoUnit;
import java.util.List;
import java.util.Map;
import java.util.function.LongSupplier;
import org.jspecify.annotations.Nullable;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/**
 * Tells systemd that the agent is ready, and then that it is alive, but only while the supervisor's
 * rounds go on. Java has no datagram sockets in the file system, so systemd's own tool sends.
 */
public final class SystemdWatchdog implements AutoCloseable {
  private static final Logger LOG = LoggerFactory.getLogger(SystemdWatchdog.class);

  private final @Nullable String socket;
  private final Duration limit;

  private final WakeableLoop loop = new WakeableLoop("watchdog");
  private long roundsNotified = -1;

  /** Takes the environment that systemd gave the agent. Without one, this does nothing. */
  public SystemdWatchdog(Map<String, String> environment) {
    this.socket = environment.get("NOTIFY_SOCKET");
    long micros = Long.parseLong(environment.getOrDefault("WATCHDOG_USEC", "0"));
    this.limit = Duration.of(micros, ChronoUnit.MICROS);
  }

  public void start(LongSupplier rounds) {
    send("READY=1");
    if (!limit.isZero()) {
      loop.start(() -> notifyIfAlive(rounds.getAsLong()));
    }
  }

  @Override
  public void close() {
    loop.close();
  }

  private Duration notifyIfAlive(long done) {
    if (done != roundsNotified) {
      roundsNotified = done;
      send("WATCHDOG=1");
    }
    return limit.dividedBy(3);
  }

  private void send(String state) {
    if (socket == null) {
      return;
    }
    // As root, the tool sends under this id, the only one that the unit accepts.
    String sender = "--pid=" + ProcessHandle.current().pid();
    ProcessBuilder notify = SystemCommandRunner.command(List.of("systemd-notify", sender, state));
    notify.environment().put("NOTIFY_SOCKET", socket);
    try {
      SystemCommandRunner.output(notify);
    } catch (IOException e) {
      LOG.warn("systemd can't be told {}: {}", state, e.getMessage());
    }
  }
}
