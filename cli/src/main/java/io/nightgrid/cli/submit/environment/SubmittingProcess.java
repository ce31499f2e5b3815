package io.nightgrid.cli.submit.environment;

import static java.nio.charset.StandardCharsets.ISO_8859_1;

import io.nightgrid.cli.command.CommandException;
import io.nightgrid.protocol.order.SubmitterEnvironment;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.TreeMap;

/**
 * What this process has inherited from the user's shell.
 *
 * @param variables with one character for each byte
 * @param limits soft limits by prlimit's names, with -1 for none
 */
public record SubmittingProcess(Map<String, String> variables, Map<String, Long> limits) {
  /** The command's header replaces LC_ALL, and leaves the user's own entry in this variable. */
  private static final String CALLER_LOCALE = "NIGHTGRID_CALLER_LOCALE=";

  /**
   * The limits on CPU time and on the number of processes are left out. They guard the host that
   * people log in to, and would end a job that runs all night.
   */
  private static final Map<String, String> LIMITS =
      Map.of(
          "Max address space", "as",
          "Max core file size", "core",
          "Max data size", "data",
          "Max file size", "fsize",
          "Max locked memory", "memlock",
          "Max open files", "nofile",
          "Max stack size", "stack");

  /** Asks the kernel, since Java's own view of the environment is decoded, and loses bytes. */
  public static SubmittingProcess current() {
    try {
      return parse(
          Files.readAllBytes(Path.of("/proc/self/environ")),
          Files.readString(Path.of("/proc/self/limits")));
    } catch (IOException e) {
      throw CommandException.refused(
          "A batch script gets your environment, which can't be read from /proc here. Submit it from a Linux host.",
          e);
    }
  }

  public static SubmittingProcess parse(byte[] environ, String limitsTable) {
    var entries = new ArrayList<>(List.of(new String(environ, ISO_8859_1).split("\0", -1)));
    Optional<String> locale =
        entries.stream().filter(entry -> entry.startsWith(CALLER_LOCALE)).findFirst();
    if (locale.isPresent()) {
      entries.removeIf(entry -> entry.startsWith("LC_ALL="));
      entries.add(locale.get().substring(CALLER_LOCALE.length()));
    }
    var limits = new TreeMap<String, Long>();
    for (String row : limitsTable.lines().toList()) {
      String[] cells = row.split(" {2,}", -1);
      String name = LIMITS.get(cells[0]);
      if (name != null) {
        // No limit is the word "unlimited", and so in effect is a number that a long can't hold.
        limits.put(name, cells[1].matches("\\d{1,18}") ? Long.parseLong(cells[1]) : -1);
      }
    }
    byte[] restored = String.join("\0", entries).getBytes(ISO_8859_1);
    return new SubmittingProcess(SubmitterEnvironment.of(restored).variables(), limits);
  }

  @Override
  public String toString() {
    return "SubmittingProcess[hidden]";
  }
}
