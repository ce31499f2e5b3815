package io.nightgrid.agent.platform.linux.systemd;

import io.nightgrid.agent.concurrent.WakeableLoop;
import java.io.IOException;
import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import java.util.function.BooleanSupplier;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/**
 * While a pod is here, keeps the host from sleeping, and delays a shutdown for a checkpoint. The
 * locks end with the agent, however that ends.
 */
public final class SleepInhibitor implements AutoCloseable {
  private static final Logger LOG = LoggerFactory.getLogger(SleepInhibitor.class);

  private final LogindClient logind;
  private final BooleanSupplier podsHere;
  private final WakeableLoop loop = new WakeableLoop("keep-awake");
  private final List<Process> locks = new ArrayList<>();

  public SleepInhibitor(LogindClient logind, BooleanSupplier podsHere) {
    this.logind = logind;
    this.podsHere = podsHere;
  }

  public void start() {
    loop.start(this::adjust);
  }

  /** Says that a pod may have come or gone. */
  public void wake() {
    loop.wake();
  }

  @Override
  public void close() {
    loop.close();
  }

  private Duration adjust() {
    boolean wanted = podsHere.getAsBoolean() && logind.isPresent();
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
