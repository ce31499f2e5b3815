package io.nightgrid.agent.platform.linux.os;

import java.io.IOException;
import java.nio.file.FileSystems;
import java.nio.file.Files;
import java.nio.file.Path;
import java.nio.file.PathMatcher;
import java.util.ArrayList;
import java.util.List;
import java.util.Objects;

/** Absolute paths whose last part may be a glob. Each listing reads the folders again. */
public final class PathGlobs {
  private final List<Glob> globs = new ArrayList<>();

  private record Glob(Path folder, PathMatcher name) {}

  public PathGlobs(List<Path> patterns) {
    for (Path pattern : patterns) {
      PathMatcher name = FileSystems.getDefault().getPathMatcher("glob:" + pattern.getFileName());
      globs.add(new Glob(Objects.requireNonNull(pattern.getParent()), name));
    }
  }

  /** A missing folder counts as empty: {@code /dev/input} comes only with the first device. */
  public List<Path> list() throws IOException {
    var found = new ArrayList<Path>();
    for (Glob glob : globs) {
      if (!Files.notExists(glob.folder())) {
        try (var paths =
            Files.newDirectoryStream(
                glob.folder(), path -> glob.name().matches(path.getFileName()))) {
          paths.forEach(found::add);
        }
      }
    }
    return found;
  }
}
