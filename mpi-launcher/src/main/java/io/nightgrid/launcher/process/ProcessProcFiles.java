package io.nightgrid.launcher.process;

import static java.nio.charset.StandardCharsets.ISO_8859_1;

import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.Arrays;
import java.util.Optional;
import java.util.stream.Stream;

/** One process's entries in {@code /proc}. A process that has gone, or is not ours, has none. */
public record ProcessProcFiles(ProcessHandle process) {
  /** Returns an entry with one character for each byte; empty if it can't be read. */
  public String read(String entry) {
    try {
      return Files.readString(path(entry), ISO_8859_1);
    } catch (IOException goneOrNotOurs) {
      return "";
    }
  }

  public Optional<Path> link(String entry) {
    try {
      return Optional.of(Files.readSymbolicLink(path(entry)));
    } catch (IOException goneOrNotOurs) {
      return Optional.empty();
    }
  }

  /** Returns the real paths of the files that the process has open. */
  public Stream<Path> openFiles() {
    return Stream.ofNullable(path("fd").toFile().list())
        .flatMap(Arrays::stream)
        .flatMap(descriptor -> link("fd/" + descriptor).stream());
  }

  private Path path(String entry) {
    return Path.of("/proc", Long.toString(process.pid()), entry);
  }
}
