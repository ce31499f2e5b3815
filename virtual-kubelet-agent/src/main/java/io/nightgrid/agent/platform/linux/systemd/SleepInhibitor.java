package io.nightgrid.agent.platform.linux.systemd;

import io.nightgrid.agent.concurrent.WakeableLoop;
import java.io.IOException;
import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/**
 * While enabled, keeps the host from sleeping, and delays a shutdown for a checkpoint. The locks
 * end with the agent, however that ends.
 */
public final class SleepInhibitor implements AutoCloseable {
  private static final Logger LOG = LoggerFactory.getLogger(SleepInhibitor.class);

  private final LogindClient logind;

  private final WakeableLoop loop = new WakeableLoop("keep-awake");
  private final List<Process> locks = new ArrayList<>();
  private volatile boolean enabled;

  public SleepInhibitor(LogindClient logind) {
    this.logind = logind;
  }

  public void start() {
    loop.start(this::adjust);
  }

  public void setEnabled(boolean on) {
    enabled = on;
    loop.wake();
  }

  @Override
  public void close() {
    loop.close();
  }

  private Duration adjust() {
    boolean wanted = enabled && logind.isPresent();
    try {
      if (!wanted) {
        release();
      } else if (!locks.stream().allMatch(Process::isAlive)) {
        LOG.warn("logind holds no lock, so the host may sleep. Check that the agent runs as root.");
        release();
      }
      if (wanted && locks.isEmpty()) {
        locks.add(logind.inhibit("sleep", "block", "A job is running"));
        locks.add(logind.inhibit("shutdown", "delay", "A job saves its work"));
      }
    } catch (IOException e) {
      LOG.warn("The host can't be kept awake: {}", e.getMessage());
    }
    return Duration.ofMinutes(wanted ? 1 : 60);
  }

  private void release() throws IOException {
    while (!locks.isEmpty()) {
      locks.remove(0).getOutputStream().close();
    }
  }
}
