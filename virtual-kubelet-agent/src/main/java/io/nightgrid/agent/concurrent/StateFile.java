package io.nightgrid.agent.concurrent;

import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.nio.file.StandardCopyOption;
import java.nio.file.StandardOpenOption;

/** Writes the small files that must outlast a power cut. */
public final class StateFile {
  private StateFile() {}

  /** Leaves either the old text or the new one, whatever happens meanwhile. */
  public static void write(Path file, String text) throws IOException {
    Path draft =
        Files.writeString(
            Path.of(file + ".new"),
            text,
            StandardOpenOption.CREATE,
            StandardOpenOption.TRUNCATE_EXISTING,
            StandardOpenOption.SYNC);
    Files.move(draft, file, StandardCopyOption.ATOMIC_MOVE);
  }
}
