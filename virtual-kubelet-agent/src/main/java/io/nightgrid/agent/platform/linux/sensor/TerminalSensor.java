package io.nightgrid.agent.platform.linux.sensor;

import io.nightgrid.agent.platform.HostSensor;
import io.nightgrid.agent.platform.SensorReading;
import io.nightgrid.agent.platform.linux.sensor.TerminalLister.Terminal;
import java.io.IOException;
import java.nio.file.Path;
import java.time.Instant;
import java.util.HashSet;
import java.util.Map;
import java.util.Set;

/** Senses typing by the access time of terminals, as {@code w} does. It never opens one. */
public final class TerminalSensor extends HostSensor {
  /** The kernel moves a terminal's times once in each such step, to hide the rhythm of typing. */
  private static final long STEP_SECONDS = 8;

  private final TerminalLister terminals;
  private final PodActivityFilter pods;
  private Map<Path, Terminal> known = Map.of();
  private boolean hasRead;
  private final Set<Path> openedByPrograms = new HashSet<>();

  public TerminalSensor(TerminalLister terminals, PodActivityFilter pods) {
    super("terminal", 5000, 1000, 50);
    this.terminals = terminals;
    this.pods = pods;
  }

  @Override
  public SensorReading.Input read() throws IOException {
    Map<Path, Terminal> current = terminals.list();
    openedByPrograms.retainAll(current.keySet());
    current.forEach(this::classify);
    known = current;
    hasRead = true;
    return current.entrySet().stream()
        .filter(entry -> !openedByPrograms.contains(entry.getKey()))
        .map(Map.Entry::getValue)
        .map(terminal -> SensorReading.Input.by(terminal.user(), endOfStep(terminal.accessed())))
        .reduce(SensorReading.Input.NEVER, SensorReading.Input::merge);
  }

  /**
   * Open MPI opens a terminal for each rank's output, as apt does for dpkg's, and a new terminal
   * looks freshly used. So one that appears under root or a running job's user counts only once
   * something has been typed into it, and no pod has it open.
   */
  private void classify(Path path, Terminal terminal) {
    Terminal before = known.get(path);
    if (before == null && (pods.runsAs(terminal.user()) || (hasRead && terminal.user() == 0))) {
      openedByPrograms.add(path);
    } else if (openedByPrograms.contains(path)
        && !terminal.equals(before)
        && !pods.holdsOpen(path)) {
      openedByPrograms.remove(path);
    }
  }

  /**
   * More input within the step leaves no trace, so all of the step counts. In return, a host is
   * only ever idle at a time when the very next key moves the access time.
   */
  private static Instant endOfStep(Instant accessed) {
    return Instant.ofEpochSecond((accessed.getEpochSecond() / STEP_SECONDS + 1) * STEP_SECONDS);
  }
}
