package io.nightgrid.launcher.task;

import static java.util.stream.Collectors.joining;

import io.nightgrid.storage.job.PodLog;
import java.io.IOException;
import java.nio.file.Path;
import java.util.Map;
import java.util.TreeMap;
import java.util.regex.Matcher;
import java.util.regex.Pattern;

/** Limits of a process, by the names and in the units of {@code prlimit}. -1 is no limit. */
public record ResourceLimits(Map<String, Long> values) {
  private static final long UNLIMITED = -1;

  /** The rows of {@code /proc/PID/limits}. */
  private static final Map<String, String> ROWS =
      Map.of(
          "as", "address space",
          "core", "core file size",
          "cpu", "cpu time",
          "data", "data size",
          "fsize", "file size",
          "memlock", "locked memory",
          "nofile", "open files",
          "nproc", "processes",
          "rss", "resident set",
          "stack", "stack size");

  public ResourceLimits {
    values = Map.copyOf(values);
  }

  /** Reads the text of {@code /proc/PID/limits}. */
  public static ResourceLimits softIn(String table) {
    return column(table, 1);
  }

  private static ResourceLimits column(String table, int column) {
    var values = new TreeMap<String, Long>();
    ROWS.forEach(
        (name, row) -> {
          Matcher line = Pattern.compile("Max " + row + " +(\\w+) +(\\w+)").matcher(table);
          if (line.find()) {
            String value = line.group(column);
            values.put(name, value.matches("\\d{1,18}") ? Long.parseLong(value) : UNLIMITED);
          }
        });
    return new ResourceLimits(values);
  }

  /** Returns shell text that makes these the shell's soft limits, as far as this host allows. */
  String command() throws IOException {
    ResourceLimits hard = column(ByteText.read(Path.of("/proc/self/limits")), 2);
    String options =
        new TreeMap<>(values)
            .entrySet().stream()
                .filter(limit -> hard.values.containsKey(limit.getKey()))
                .map(limit -> option(limit.getKey(), limit.getValue(), hard))
                .collect(joining(" "));
    return options.isEmpty() ? "" : "command -p prlimit --pid $$ " + options + "\n";
  }

  private static String option(String name, long wanted, ResourceLimits hard) {
    long most = hard.values.getOrDefault(name, UNLIMITED);
    boolean fits = Long.compareUnsigned(wanted, most) <= 0;
    if (!fits) {
      PodLog.note(
          "The limit on %s is %d, which is the most that the host allows, and not %s."
              .formatted(ROWS.get(name), most, text(wanted)));
    }
    return "--%s=%s:".formatted(name, text(fits ? wanted : most));
  }

  private static String text(long limit) {
    return limit == UNLIMITED ? "unlimited" : Long.toString(limit);
  }
}
