package io.nightgrid.launcher.process;

import java.util.ArrayList;
import java.util.List;

/** Gives a command a process group of its own, so that its {@code kill 0} spares the launcher. */
public final class ProcessGroupWrapper {
  /**
   * A new session would do too, but would lose the launcher's low scheduling priority. Of the usual
   * shells only bash makes a group without a terminal.
   */
  private static final String SCRIPT =
      """
      bash=$(command -pv bash) || exec "$@"
      exec "$bash" --posix -c 'set -m; (exec "$@") & set +m; wait $! 2>/dev/null' sh "$@"
      """;

  private ProcessGroupWrapper() {}

  public static List<String> wrap(List<String> command) {
    var words = new ArrayList<>(List.of("/bin/sh", "-c", SCRIPT, "sh"));
    words.addAll(command);
    return words;
  }
}
