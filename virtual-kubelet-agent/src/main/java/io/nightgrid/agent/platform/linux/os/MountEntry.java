package io.nightgrid.agent.platform.linux.os;

import static java.nio.charset.StandardCharsets.UTF_8;

import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.stream.Stream;

/** One line of the kernel's table of mounts. */
public record MountEntry(String mountPoint, String type) {
  /** Takes a file such as {@code /proc/mounts}. A name that is not UTF-8 is no error. */
  public static List<MountEntry> readAll(Path table) throws IOException {
    return parseAll(new String(Files.readAllBytes(table), UTF_8));
  }

  /** Only a line feed ends a line, since the kernel leaves a carriage return in a name as it is. */
  static List<MountEntry> parseAll(String table) {
    return Stream.of(table.split("\n", -1))
        .map(line -> line.split(" ", -1))
        .filter(fields -> fields.length > 2)
        .map(fields -> new MountEntry(unescape(fields[1]), fields[2]))
        .toList();
  }

  /** The backslash comes last, so that it can't start another escape. */
  private static String unescape(String field) {
    return field
        .replace("\\040", " ")
        .replace("\\011", "\t")
        .replace("\\012", "\n")
        .replace("\\134", "\\");
  }
}
