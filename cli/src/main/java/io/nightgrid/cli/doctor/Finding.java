package io.nightgrid.cli.doctor;

import java.util.List;
import org.jspecify.annotations.Nullable;

/**
 * Something that an administrator should see to.
 *
 * @param command a line for a shell that carries the remedy out. A check gives what follows
 *     "kubectl"
 */
record Finding(Level level, String message, String remedy, @Nullable String command) {
  private static final int NAMED = 5;

  enum Level {
    PROBLEM,
    /** The check could not be made. */
    UNKNOWN,
    WARNING
  }

  static Finding problem(String message, String remedy) {
    return new Finding(Level.PROBLEM, message, remedy, null);
  }

  static Finding warning(String message, String remedy) {
    return new Finding(Level.WARNING, message, remedy, null);
  }

  static Finding unknown(String message, String remedy) {
    return new Finding(Level.UNKNOWN, message, remedy, null);
  }

  Finding by(String line) {
    return new Finding(level, message, remedy, line);
  }

  /** Names the first few of what may be all the desktops. */
  static String some(List<String> names) {
    return names.size() <= NAMED
        ? String.join(", ", names)
        : "%s and %d more"
            .formatted(String.join(", ", names.subList(0, NAMED)), names.size() - NAMED);
  }
}
