package io.nightgrid.agent.platform.linux.systemd;

import io.nightgrid.agent.platform.linux.os.SystemCommandRunner;
import java.io.IOException;
import java.time.Duration;
import java.time.Instant;
import java.time.ZoneOffset;
import java.time.format.DateTimeFormatter;
import java.util.List;
import java.util.Objects;
import org.jspecify.annotations.Nullable;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/**
 * Wakes the host through a transient systemd timer. Unlike the clock chip's one alarm, a timer
 * displaces nobody else's, and needs no capability in the agent.
 */
public final class WakeAlarm {
  private static final Logger LOG = LoggerFactory.getLogger(WakeAlarm.class);
  private static final String UNIT = "nightgrid-wake";
  private static final DateTimeFormatter CALENDAR =
      DateTimeFormatter.ofPattern("uuuu-MM-dd HH:mm:ss 'UTC'").withZone(ZoneOffset.UTC);

  /** Covers a clock chip that drifts, and the time that the host takes to resume. */
  private static final Duration TOLERANCE = Duration.ofMinutes(1);

  /** Runs a program to its end, and throws if it fails. */
  interface Commands {
    void run(String... argv) throws IOException;
  }

  private final Commands commands;

  /** At first, an agent that was killed may have left its timer. */
  private boolean mayExist = true;

  private volatile @Nullable Instant current;

  /** The alarm is replaced as soon as it has rung, perhaps before the wake has been sensed. */
  private volatile @Nullable Instant rung;

  public WakeAlarm() {
    this(SystemCommandRunner::run);
  }

  WakeAlarm(Commands commands) {
    this.commands = commands;
  }

  /** Says whether this alarm explains a wake at the given time. Safe on any thread. */
  public boolean isDue(Instant now) {
    return isNear(current, now) || isNear(rung, now);
  }

  /** Replaces the alarm, or with null removes it. May block. Only one thread may call this. */
  void set(@Nullable Instant at, Instant now) throws IOException {
    Instant before = current;
    if (Objects.equals(at, before) && mayExist == (at != null)) {
      return;
    }
    if (before != null && !before.isAfter(now)) {
      rung = before;
    }
    current = null;
    if (mayExist) {
      stopTimer();
    }
    if (at != null) {
      mayExist = true;
      commands.run(startCommand(at).toArray(String[]::new));
      current = at;
      LOG.info("If the host sleeps, it wakes at {}", at);
    }
  }

  private void stopTimer() {
    mayExist = false;
    try {
      commands.run("systemctl", "--no-ask-password", "stop", UNIT + ".timer");
    } catch (IOException e) {
      // systemd forgets a timer that has rung. One that is still there fails the next start.
      LOG.debug("There is no timer to stop", e);
    }
  }

  private static List<String> startCommand(Instant at) {
    return List.of(
        "systemd-run",
        "--no-ask-password",
        "--collect",
        "--unit=" + UNIT,
        "--description=Wake this desktop for Nightgrid's jobs",
        "--on-calendar=" + CALENDAR.format(at),
        "--timer-property=WakeSystem=true",
        "--timer-property=AccuracySec=1s",
        "--timer-property=RemainAfterElapse=false",
        "/bin/true");
  }

  private static boolean isNear(@Nullable Instant alarm, Instant now) {
    return alarm != null && Duration.between(alarm, now).abs().compareTo(TOLERANCE) <= 0;
  }
}
