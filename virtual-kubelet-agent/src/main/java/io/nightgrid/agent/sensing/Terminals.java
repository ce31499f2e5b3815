package io.nightgrid.agent.sensing;

import java.io.IOException;
import java.nio.file.DirectoryStream;
import java.nio.file.FileSystems;
import java.nio.file.Files;
import java.nio.file.NoSuchFileException;
import java.nio.file.Path;
import java.nio.file.PathMatcher;
import java.nio.file.attribute.FileTime;
import java.time.Instant;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Optional;

/** The terminals that the agent watches. They come and go, so each call looks afresh. */
public final class Terminals {
  private final List<Glob> globs;

  private record Glob(Path folder, PathMatcher name) {}

  /** Takes absolute paths whose last part may be a glob. */
  public Terminals(List<Path> patterns) {
    globs =
        patterns.stream()
            .map(
                pattern ->
                    new Glob(
                        Objects.requireNonNull(pattern.getParent()),
                        FileSystems.getDefault().getPathMatcher("glob:" + pattern.getFileName())))
            .toList();
  }

  record Terminal(long device, long user, Instant accessed) {}

  Map<Path, Terminal> list() throws IOException {
    var found = new HashMap<Path, Terminal>();
    for (Glob glob : globs) {
      try (DirectoryStream<Path> paths =
          Files.newDirectoryStream(
              glob.folder(), path -> glob.name().matches(path.getFileName()))) {
        for (Path path : paths) {
          describe(path).ifPresent(terminal -> found.put(path, terminal));
        }
      }
    }
    return found;
  }

  private static Optional<Terminal> describe(Path path) throws IOException {
    try {
      Map<String, Object> file = Files.readAttributes(path, "unix:rdev,uid,lastAccessTime");
      return Optional.of(
          new Terminal(
              (Long) Objects.requireNonNull(file.get("rdev")),
              Integer.toUnsignedLong((Integer) Objects.requireNonNull(file.get("uid"))),
              ((FileTime) Objects.requireNonNull(file.get("lastAccessTime"))).toInstant()));
    } catch (NoSuchFileException closedMeanwhile) {
      return Optional.empty();
    }
  }
}
