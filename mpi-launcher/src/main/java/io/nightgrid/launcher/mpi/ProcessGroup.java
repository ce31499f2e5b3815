package io.nightgrid.launcher.mpi;

import java.util.ArrayList;
import java.util.List;

/** Gives a command a process group of its own, so that its {@code kill 0} spares the launcher. */
final class ProcessGroup {
  /**
   * A new session would do too, but would lose the launcher's low scheduling priority. Of the usual
   * shells only bash makes a group without a terminal.
   */
  private static final String SCRIPT =
      """
      bash=$(command -pv bash) || exec "$@"
      exec "$bash" --posix -c 'set -m; (exec "$@") & set +m; wait $! 2>/dev/null' sh "$@"
      """;

  private ProcessGroup() {}

  /** Returns the words that run the command in a new group, and return its exit status. */
  static List<String> around(List<String> command) {
    var words = new ArrayList<>(List.of("/bin/sh", "-c", SCRIPT, "sh"));
    words.addAll(command);
    return words;
  }
}
