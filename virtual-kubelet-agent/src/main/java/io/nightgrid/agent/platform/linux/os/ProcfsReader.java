package io.nightgrid.agent.platform.linux.os;

import static java.nio.charset.StandardCharsets.UTF_8;
import static java.nio.file.LinkOption.NOFOLLOW_LINKS;

import java.io.File;
import java.io.FileInputStream;
import java.io.FileOutputStream;
import java.io.IOException;
import java.nio.file.DirectoryIteratorException;
import java.nio.file.DirectoryStream;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.Arrays;
import java.util.Comparator;
import java.util.List;
import java.util.Optional;
import java.util.regex.Matcher;
import java.util.regex.Pattern;

/** Reads the kernel's process table. A process that ends meanwhile is simply absent. */
public final class ProcfsReader {
  private static final String LOCK_LIMIT = "Max file locks";
  private static final Pattern HARD_LOCK_LIMIT = Pattern.compile(LOCK_LIMIT + " +\\S+ +(\\S+)");
  private static final Pattern REAL_USER = Pattern.compile("\nUid:\t(\\d+)");
  private static final long KERNEL_THREAD = 0x0020_0000;
  static final long NANOS_PER_TICK = 10_000_000;
  private static final long PAGE_BYTES = LinuxHostInfo.pageBytes();

  private ProcfsReader() {}

  /**
   * The few fields of {@code /proc/PID/stat} that the agent uses.
   *
   * @param name cut to 15 bytes by the kernel
   * @param terminal device number of the controlling terminal, 0 for none
   * @param startTicks tells apart two processes that had one id
   */
  public record Stat(
      long pid,
      String name,
      long terminal,
      long startTicks,
      long parent,
      boolean kernelThread,
      Load load) {}

  /**
   * What a process uses.
   *
   * @param reapedNanos the CPU time of the children that it has waited for
   */
  public record Load(long ownNanos, long reapedNanos, long residentBytes) {
    public static final Load NONE = new Load(0, 0, 0);

    public long cpuNanos() {
      return ownNanos + reapedNanos;
    }
  }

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

  /** Returns every id, in the order in which the kernel gives them out from {@code first} on. */
  public static List<Long> pidsFrom(long first) throws IOException {
    return pids().stream().sorted(Comparator.comparing((Long pid) -> pid < first)).toList();
  }

  /** Returns nothing for a process that has ended, even if nobody has reaped it yet. */
  public static Optional<Stat> stat(long pid) {
    String line = read(pid, "stat");
    int nameEnd = line.lastIndexOf(')');
    if (nameEnd < 0) {
      return Optional.empty();
    }
    String[] fields = line.substring(nameEnd + 2).split(" ", 23);
    // A main thread shows as a zombie while the other threads still run.
    if ("ZX".contains(fields[0]) && Integer.parseInt(fields[17]) <= 1) {
      return Optional.empty();
    }
    String name = line.substring(line.indexOf('(') + 1, nameEnd);
    long parent = Long.parseLong(fields[1]);
    long terminal = Integer.toUnsignedLong(Integer.parseInt(fields[4]));
    boolean kernelThread = (Long.parseLong(fields[6]) & KERNEL_THREAD) != 0;
    long ownNanos = (Long.parseLong(fields[11]) + Long.parseLong(fields[12])) * NANOS_PER_TICK;
    long reapedNanos = (Long.parseLong(fields[13]) + Long.parseLong(fields[14])) * NANOS_PER_TICK;
    long startTicks = Long.parseLong(fields[19]);
    var load = new Load(ownNanos, reapedNanos, Long.parseLong(fields[21]) * PAGE_BYTES);
    return Optional.of(new Stat(pid, name, terminal, startTicks, parent, kernelThread, load));
  }

  /** Returns the command line. This reads the process's memory, so it can hang with it. */
  public static List<String> commandLine(long pid) {
    return List.of(read(pid, "cmdline").split("\0", -1));
  }

  /** Returns the hard limit on file locks as the kernel prints it, or "" for no such process. */
  public static String lockLimit(long pid) {
    String limits = read(pid, "limits");
    int row = limits.indexOf(LOCK_LIMIT);
    Matcher hard = HARD_LOCK_LIMIT.matcher(limits);
    return row >= 0 && hard.find(row) ? hard.group(1) : "";
  }

  /** Returns the id of the user who runs the process, or -1 for no such process. */
  public static long user(long pid) {
    Matcher real = REAL_USER.matcher(read(pid, "status"));
    return real.find() ? Long.parseLong(real.group(1)) : -1;
  }

  /** Returns the lines that say which cgroups the process is in. */
  public static String cgroups(long pid) {
    return read(pid, "cgroup");
  }

  public static boolean hasOpen(long pid, Path file) {
    try (DirectoryStream<Path> descriptors = Files.newDirectoryStream(Path.of(fileOf(pid, "fd")))) {
      for (Path descriptor : descriptors) {
        if (leadsTo(descriptor, file)) {
          return true;
        }
      }
      return false;
    } catch (IOException | DirectoryIteratorException ended) {
      return false;
    }
  }

  /** Gives the process's session the usual share of CPU time, where the kernel allows that. */
  public static void restoreSessionPriority(long pid) {
    // Ordinary users get ten changes a second between them. NIO throws unchecked on the refusal.
    try (var out = new FileOutputStream(fileOf(pid, "autogroup"))) {
      out.write('0');
    } catch (IOException notNowOrNotOnThisKernel) {
      // The process dies all the same, if more slowly.
    }
  }

  public static long ownUser() throws IOException {
    return ownerOf(Path.of("/proc/self/stat"));
  }

  /** Returns the id of the user who owns the file, or the link if it is one. */
  public static long ownerOf(Path file) throws IOException {
    return Integer.toUnsignedLong((Integer) Files.getAttribute(file, "unix:uid", NOFOLLOW_LINKS));
  }

  private static boolean leadsTo(Path link, Path file) {
    try {
      return Files.readSymbolicLink(link).equals(file);
    } catch (IOException closed) {
      return false;
    }
  }

  private static String fileOf(long pid, String name) {
    return "/proc/" + pid + "/" + name;
  }

  /** The kernel fills the buffer at the first call, so no second one looks for the end. */
  private static String read(long pid, String file) {
    try (var in = new FileInputStream(fileOf(pid, file))) {
      var bytes = new byte[2048];
      int length = Math.max(0, in.read(bytes));
      return new String(bytes, 0, length, UTF_8);
    } catch (IOException ended) {
      return "";
    }
  }
}
