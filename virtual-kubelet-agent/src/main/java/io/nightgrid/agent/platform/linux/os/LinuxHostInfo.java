package io.nightgrid.agent.platform.linux.os;

import io.nightgrid.agent.platform.HostInfo;
import io.nightgrid.agent.platform.PodInspector;
import java.io.IOException;
import java.nio.charset.StandardCharsets;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.Locale;
import java.util.Optional;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import java.util.stream.IntStream;
import java.util.stream.Stream;

/** Reads the facts and the totals of the whole host from {@code /proc} and {@code /etc}. */
public final class LinuxHostInfo {
  private LinuxHostInfo() {}

  public static HostInfo read() throws IOException {
    String os =
        field("/etc/os-release", "ID=\"?([^\"]+)\"?").orElse("linux")
            + field("/etc/os-release", "VERSION_ID=\"?([^\"]+)\"?").map(id -> "-" + id).orElse("");
    String cpuinfo = Files.readString(Path.of("/proc/cpuinfo"), StandardCharsets.ISO_8859_1);
    return new HostInfo(
        field("/proc/sys/kernel/hostname", "(.+)").orElse("localhost"),
        memoryField("MemTotal"),
        memoryField("SwapTotal"),
        os,
        typeName(CpuClass.of(cpuinfo), os),
        typeName(CpuClass.model(cpuinfo), os),
        ProcfsReader.ownUser());
  }

  static String typeName(String cpu, String os) {
    String type = String.join(" ", HostInfo.ARCHITECTURE, cpu, os).toLowerCase(Locale.ROOT);
    return type.replaceAll("[^a-z0-9.]+", "-");
  }

  /** Returns what programs could take now without swapping. */
  public static long availableMemoryBytes() {
    return memoryField("MemAvailable");
  }

  public static PodInspector.Usage usage() throws IOException {
    String[] cpu = Files.readAllLines(Path.of("/proc/stat")).get(0).split(" +", -1);
    // User, nice, system, irq and softirq.
    long ticks = IntStream.of(1, 2, 3, 6, 7).mapToLong(field -> Long.parseLong(cpu[field])).sum();
    return new PodInspector.Usage(
        ticks * ProcfsReader.NANOS_PER_TICK, memoryField("MemTotal") - availableMemoryBytes());
  }

  static long pageBytes() {
    return field("/proc/self/smaps", "KernelPageSize: +(\\d+) kB").map(Long::parseLong).orElse(4L)
        * 1024;
  }

  private static long memoryField(String name) {
    return field("/proc/meminfo", name + ": +(\\d+) kB").map(Long::parseLong).orElse(0L) * 1024;
  }

  static Optional<String> field(String file, String linePattern) {
    try (Stream<String> lines = Files.lines(Path.of(file), StandardCharsets.ISO_8859_1)) {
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
