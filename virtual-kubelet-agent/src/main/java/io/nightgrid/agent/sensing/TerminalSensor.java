package io.nightgrid.agent.sensing;

import io.nightgrid.agent.sensing.Terminals.Terminal;
import java.io.IOException;
import java.nio.file.Path;
import java.time.Duration;
import java.time.Instant;
import java.util.HashSet;
import java.util.Map;
import java.util.Set;

/** Senses typing by the access time of terminals, as {@code w} does. It never opens one. */
public final class TerminalSensor implements Sensor {
  /** The kernel moves a terminal's times once in each such step, to hide the rhythm of typing. */
  private static final long STEP_SECONDS = 8;

  private final Terminals terminals;
  private final OwnWork ownWork;
  private Map<Path, Terminal> known = Map.of();
  private final Set<Path> openedByPods = new HashSet<>();

  public TerminalSensor(Terminals terminals, OwnWork ownWork) {
    this.terminals = terminals;
    this.ownWork = ownWork;
  }

  @Override
  public String name() {
    return "terminal";
  }

  @Override
  public Duration rest(Pace pace) {
    return pace.rest(5000, 1000, 50);
  }

  @Override
  public Observation.Input read() throws IOException {
    Map<Path, Terminal> current = terminals.list();
    openedByPods.retainAll(current.keySet());
    current.forEach(this::classify);
    known = current;
    return current.entrySet().stream()
        .filter(entry -> !openedByPods.contains(entry.getKey()))
        .map(Map.Entry::getValue)
        .map(terminal -> Observation.Input.by(terminal.user(), endOfStep(terminal.accessed())))
        .reduce(Observation.Input.NEVER, Observation.Input::and);
  }

  /**
   * Open MPI opens a terminal for each rank's output, and a new terminal looks freshly used. So one
   * that appears under a running job's user counts only once something has been typed into it, and
   * no pod has it open.
   */
  private void classify(Path path, Terminal terminal) {
    Terminal before = known.get(path);
    if (before == null && ownWork.runsAs(terminal.user())) {
      openedByPods.add(path);
    } else if (openedByPods.contains(path)
        && !terminal.equals(before)
        && !ownWork.holdsOpen(path)) {
      openedByPods.remove(path);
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
