package io.nightgrid.agent.platform.linux.os;

import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.Locale;
import java.util.Optional;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import java.util.stream.Stream;

/** Facts about this machine that don't change while the agent runs. */
public final class LinuxHostInfo {
  private LinuxHostInfo() {}

  public static String hostName() {
    return field("/proc/sys/kernel/hostname", "(.+)").orElse("localhost");
  }

  public static long memoryBytes() {
    return memoryField("MemTotal");
  }

  /** Returns what programs could take now without swapping. Unlike the rest, this does change. */
  public static long availableMemoryBytes() {
    return memoryField("MemAvailable");
  }

  static long pageBytes() {
    return field("/proc/self/smaps", "KernelPageSize: +(\\d+) kB").map(Long::parseLong).orElse(4L)
        * 1024;
  }

  public static long swapBytes() {
    return memoryField("SwapTotal");
  }

  /** Returns the distribution and its release, such as "debian-12". */
  public static String os() {
    return field("/etc/os-release", "ID=\"?([^\"]+)\"?").orElse("linux")
        + field("/etc/os-release", "VERSION_ID=\"?([^\"]+)\"?").map(id -> "-" + id).orElse("");
  }

  /** Returns the architecture as Kubernetes spells it. */
  public static String architecture() {
    return System.getProperty("os.arch").replace("aarch64", "arm64");
  }

  /** Returns a name that is equal for machines of one architecture, CPU model and OS. */
  public static String type() {
    String cpu = field("/proc/cpuinfo", "(?:model name|CPU part)\\s*: (.+)").orElse("");
    return String.join(" ", architecture(), cpu, os())
        .toLowerCase(Locale.ROOT)
        .replaceAll("[^a-z0-9.]+", "-");
  }

  private static long memoryField(String name) {
    return field("/proc/meminfo", name + ": +(\\d+) kB").map(Long::parseLong).orElse(0L) * 1024;
  }

  private static Optional<String> field(String file, String linePattern) {
    try (Stream<String> lines = Files.lines(Path.of(file))) {
      return lines
          .map(Pattern.compile(linePattern)::matcher)
          .filter(Matcher::matches)
          .map(line -> line.group(1))
          .findFirst();
    } catch (IOException absent) {
      return Optional.empty();
    }
  }
}
