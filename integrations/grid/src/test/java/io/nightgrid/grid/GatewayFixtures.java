package io.nightgrid.grid;

import io.nightgrid.batch.site.GridSiteConfig;
import java.io.IOException;
import java.io.UncheckedIOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.Map;

/** Site configs and files for tests. */
public final class GatewayFixtures {
  public static final GridSiteConfig DEFAULT = GridSiteConfig.fromEnvironment(Map.of());
  public static final Path EXAMPLE = Path.of("../../examples/grid/blah.yaml").toAbsolutePath();
  public static final Path BQUEUES = Path.of("src/test/resources/bqueues.txt").toAbsolutePath();

  private GatewayFixtures() {}

  public static GridSiteConfig read(Path config) {
    return GridSiteConfig.fromEnvironment(Map.of(GridSiteConfig.VARIABLE, config.toString()));
  }

  public static GridSiteConfig of(Path folder, String config) {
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
