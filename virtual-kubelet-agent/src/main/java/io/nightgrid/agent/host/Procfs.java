package io.nightgrid.agent.host;

import static java.nio.charset.StandardCharsets.UTF_8;

import java.io.File;
import java.io.FileInputStream;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.LinkOption;
import java.nio.file.Path;
import java.util.Arrays;
import java.util.List;
import java.util.Optional;

/** Reads the kernel's process table. A process that ends meanwhile is simply absent. */
public final class Procfs {
  private static final String LOCK_LIMIT = "Max file locks";

  private Procfs() {}

  /**
   * The few fields of {@code /proc/PID/stat} that the agent uses.
   *
   * @param name cut to 15 bytes by the kernel
   * @param terminal device number of the controlling terminal, 0 for none
   * @param startTicks tells apart two processes that had one id
   */
  public record Stat(long pid, String name, long terminal, long startTicks) {}

  public static List<Long> pids() throws IOException {
    String[] entries = new File("/proc").list();
    if (entries == null || entries.length == 0) {
      throw new IOException("/proc can't be listed");
    }
    return Arrays.stream(entries)
        .filter(entry -> Character.isDigit(entry.charAt(0)))
        .map(Long::valueOf)
        .toList();
  }

  /** Returns nothing for a process that has ended, even if nobody has reaped it yet. */
  public static Optional<Stat> stat(long pid) {
    String line = read(pid, "stat");
    int nameEnd = line.lastIndexOf(')');
    if (nameEnd < 0) {
      return Optional.empty();
    }
    String[] fields = line.substring(nameEnd + 2).split(" ", 21);
    // A main thread shows as a zombie while the other threads still run.
    if ("ZX".contains(fields[0]) && Integer.parseInt(fields[17]) <= 1) {
      return Optional.empty();
    }
    return Optional.of(
        new Stat(
            pid,
            line.substring(line.indexOf('(') + 1, nameEnd),
            Integer.toUnsignedLong(Integer.parseInt(fields[4])),
            Long.parseLong(fields[19])));
  }

  /** What a process uses. Its CPU time includes that of the children it has reaped. */
  public record Load(long cpuNanos, long residentBytes) {}

  public static Optional<Load> load(long pid) {
    String line = read(pid, "stat");
    if (line.isEmpty()) {
      return Optional.empty();
    }
    String[] fields = line.substring(line.lastIndexOf(')') + 2).split(" ", 23);
    long ticks = Arrays.stream(fields, 11, 15).mapToLong(Long::parseLong).sum();
    return Optional.of(new Load(ticks * 10_000_000, Long.parseLong(fields[21]) * 4096));
  }

  /** Returns the command line. This reads the process's memory, so it can hang with it. */
  public static List<String> commandLine(long pid) {
    return List.of(read(pid, "cmdline").split("\0", -1));
  }

  /** Returns the hard limit on file locks as the kernel prints it, or "" for no such process. */
  public static String lockLimit(long pid) {
    String limits = read(pid, "limits");
    int row = limits.indexOf(LOCK_LIMIT);
    return row < 0 ? "" : limits.substring(row + LOCK_LIMIT.length()).split(" +", 4)[2];
  }

  public static long ownUser() throws IOException {
    return ownerOf(Path.of("/proc/self/stat"));
  }

  /** Returns the id of the user who owns the file, or the link if it is one. */
  public static long ownerOf(Path file) throws IOException {
    return Integer.toUnsignedLong(
        (Integer) Files.getAttribute(file, "unix:uid", LinkOption.NOFOLLOW_LINKS));
  }

  private static String read(long pid, String file) {
    try (var in = new FileInputStream("/proc/" + pid + "/" + file)) {
      return new String(in.readNBytes(2048), UTF_8);
    } catch (IOException ended) {
      return "";
    }
  }
}
