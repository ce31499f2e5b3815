package io.nightgrid.e2e.process;

import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.Optional;

/** Reads {@code /proc/PID/status}. A process that has ended has no fields. */
public final class ProcStatusReader {
  private ProcStatusReader() {}

  /** Returns the first word of a field's value. */
  public static Optional<String> field(long pid, String name) {
    try {
      return Files.readAllLines(Path.of("/proc/" + pid + "/status")).stream()
          .filter(line -> line.startsWith(name + ":"))
          .map(line -> line.split("\\s+", 3)[1])
          .findFirst();
    } catch (IOException gone) {
      return Optional.empty();
    }
  }

  /** Returns a size, such as VmRSS. */
  public static Optional<Double> mebibytes(long pid, String name) {
    return field(pid, name).map(kibibytes -> Long.parseLong(kibibytes) / 1024.0);
  }
}
