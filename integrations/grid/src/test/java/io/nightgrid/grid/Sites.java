package io.nightgrid.grid;

import io.nightgrid.grid.site.Site;
import java.io.IOException;
import java.io.UncheckedIOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.Map;

/** Sites for tests. */
public final class Sites {
  public static final Site DEFAULT = Site.of(Map.of());
  public static final Path EXAMPLE = Path.of("../../examples/grid/blah.yaml").toAbsolutePath();
  public static final Path BQUEUES = Path.of("src/test/resources/bqueues.txt").toAbsolutePath();

  private Sites() {}

  public static Site read(Path config) {
    return Site.of(Map.of(Site.VARIABLE, config.toString()));
  }

  public static Site of(Path folder, String config) {
    return read(write(folder.resolve("site.yaml"), config));
  }

  public static Path write(Path file, String text) {
    try {
      return Files.writeString(file, text);
    } catch (IOException e) {
      throw new UncheckedIOException(e);
    }
  }
}
