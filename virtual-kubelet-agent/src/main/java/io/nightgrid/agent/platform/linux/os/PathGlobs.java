package io.nightgrid.agent.platform.linux.os;

import java.io.IOException;
import java.nio.file.DirectoryStream;
import java.nio.file.FileSystems;
import java.nio.file.Files;
import java.nio.file.Path;
import java.nio.file.PathMatcher;
import java.util.ArrayList;
import java.util.List;
import java.util.Objects;

/** Absolute paths whose last part may be a glob. Each listing reads the folders again. */
public final class PathGlobs {
  private final List<Glob> globs;

  private record Glob(Path folder, PathMatcher name) {}

  public PathGlobs(List<Path> patterns) {
    globs =
        patterns.stream()
            .map(
                pattern ->
                    new Glob(
                        Objects.requireNonNull(pattern.getParent()),
                        FileSystems.getDefault().getPathMatcher("glob:" + pattern.getFileName())))
            .toList();
  }

  /** A missing folder counts as empty: {@code /dev/input} comes only with the first device. */
  public List<Path> list() throws IOException {
    var found = new ArrayList<Path>();
    for (Glob glob : globs) {
      if (!Files.notExists(glob.folder())) {
        try (DirectoryStream<Path> paths =
            Files.newDirectoryStream(
                glob.folder(), path -> glob.name().matches(path.getFileName()))) {
          paths.forEach(found::add);
        }
      }
    }
    return found;
  }
}
