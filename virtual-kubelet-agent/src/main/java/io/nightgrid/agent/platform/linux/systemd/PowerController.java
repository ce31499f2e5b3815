package io.nightgrid.agent.platform.linux.systemd;

import io.nightgrid.agent.concurrent.WakeableLoop;
import io.nightgrid.agent.platform.PowerPlan;
import java.io.IOException;
import java.time.Duration;
import java.time.Instant;
import java.util.EnumMap;
import java.util.Map;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/**
 * Carries out a {@link PowerPlan} with logind's inhibitor locks and a {@link WakeAlarm}. The locks
 * end with the agent, however that ends.
 */
public final class PowerController implements AutoCloseable {
  private static final Logger LOG = LoggerFactory.getLogger(PowerController.class);

  /** Lets the Node's condition and a pod's end reach the cluster before the host sleeps. */
  private static final Duration TIME_TO_REPORT = Duration.ofSeconds(2);

  private enum Inhibitor {
    BLOCK_SLEEP("sleep", "block", "Jobs need this machine"),
    DELAY_SLEEP("sleep", "delay", "Jobs are told of the sleep"),
    DELAY_SHUTDOWN("shutdown", "delay", "A job saves its work");

    private final String what;
    private final String mode;
    private final String why;

    Inhibitor(String what, String mode, String why) {
      this.what = what;
      this.mode = mode;
      this.why = why;
    }
  }

  private final LogindClient logind;
  private final WakeAlarm alarm;
  private final WakeableLoop loop = new WakeableLoop("power");
  private final Map<Inhibitor, Process> held = new EnumMap<>(Inhibitor.class);
  private volatile PowerPlan plan = PowerPlan.NONE;
  private boolean closed;

  public PowerController(LogindClient logind, WakeAlarm alarm) {
    this.logind = logind;
    this.alarm = alarm;
  }

  public void start() {
    loop.start(this::adjust);
  }

  /** Never blocks. */
  public void setPlan(PowerPlan next) {
    if (!next.equals(plan)) {
      plan = next;
      loop.wake();
    }
  }

  /** Removes the alarm too, so that a stopped or removed agent wakes nothing. */
  @Override
  public synchronized void close() {
    loop.close();
    closed = true;
    adjust();
  }

  private synchronized Duration adjust() {
    if (!logind.isPresent()) {
      return Duration.ofMinutes(1);
    }
    PowerPlan next = closed ? PowerPlan.NONE : plan;
    hold(Inhibitor.BLOCK_SLEEP, next.blockSleep());
    hold(Inhibitor.DELAY_SHUTDOWN, next.delayShutdown());
    // The alarm must be set before the sleep is let go on.
    try {
      alarm.set(next.wakeAt(), Instant.now());
    } catch (IOException e) {
      LOG.warn("No alarm can be set, so the host may sleep through its window: {}", e.getMessage());
    }
    if (!next.delaySleep() && held.containsKey(Inhibitor.DELAY_SLEEP) && !closed) {
      waitForReports();
    }
    hold(Inhibitor.DELAY_SLEEP, next.delaySleep());
    return Duration.ofMinutes(next.equals(PowerPlan.NONE) ? 60 : 1);
  }

  private void hold(Inhibitor inhibitor, boolean wanted) {
    Process lock = held.get(inhibitor);
    try {
      if (lock != null && !(wanted && lock.isAlive())) {
        if (wanted) {
          LOG.warn(
              "logind holds no lock to {} a {}. Check that the agent runs as root.",
              inhibitor.mode,
              inhibitor.what);
        }
        held.remove(inhibitor);
        lock.getOutputStream().close();
      }
      if (wanted && !held.containsKey(inhibitor)) {
        held.put(inhibitor, logind.inhibit(inhibitor.what, inhibitor.mode, inhibitor.why));
      }
    } catch (IOException e) {
      LOG.warn("The agent can't {} a {}: {}", inhibitor.mode, inhibitor.what, e.getMessage());
    }
  }

  private static void waitForReports() {
    try {
      Thread.sleep(TIME_TO_REPORT.toMillis());
    } catch (InterruptedException e) {
      Thread.currentThread().interrupt();
    }
  }
}
