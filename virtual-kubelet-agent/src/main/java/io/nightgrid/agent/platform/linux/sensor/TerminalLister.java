package io.nightgrid.agent.platform.linux.sensor;

import io.nightgrid.agent.platform.linux.os.PathGlobs;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.NoSuchFileException;
import java.nio.file.Path;
import java.nio.file.attribute.FileTime;
import java.time.Instant;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;

/** The terminals that the agent watches. They come and go, so each call lists them again. */
public final class TerminalLister {
  private final PathGlobs globs;

  /** Takes absolute paths whose last part may be a glob. */
  public TerminalLister(List<Path> patterns) {
    globs = new PathGlobs(patterns);
  }

  record Terminal(long device, long user, Instant accessed) {}

  Map<Path, Terminal> list() throws IOException {
    var found = new HashMap<Path, Terminal>();
    for (Path path : globs.list()) {
      try {
        Map<String, Object> file = Files.readAttributes(path, "unix:rdev,uid,lastAccessTime");
        long device = (Long) Objects.requireNonNull(file.get("rdev"));
        long user = Integer.toUnsignedLong((Integer) Objects.requireNonNull(file.get("uid")));
        var accessed = (FileTime) Objects.requireNonNull(file.get("lastAccessTime"));
        found.put(path, new Terminal(device, user, accessed.toInstant()));
      } catch (NoSuchFileException closedMeanwhile) {
        // It is no longer a terminal to watch.
      }
    }
    return found;
  }
}
