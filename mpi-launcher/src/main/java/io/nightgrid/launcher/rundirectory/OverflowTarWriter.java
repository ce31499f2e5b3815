package io.nightgrid.launcher.rundirectory;

import static java.nio.charset.StandardCharsets.UTF_8;

import io.nightgrid.storage.files.FileNameCodec;
import io.nightgrid.storage.files.UnixFileMode;
import java.io.BufferedOutputStream;
import java.io.IOException;
import java.io.OutputStream;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;

/** Packs the outputs that a manifest has no room for into one file, so that they are not lost. */
final class OverflowTarWriter {
  private OverflowTarWriter() {}

  /**
   * Writes a tar archive that only its owner may read, since any of its members may be private.
   *
   * @param paths relative to the run directory
   */
  static void write(Path archive, Path root, List<Path> paths) throws IOException {
    Path names = archive.resolveSibling(archive.getFileName() + ".names");
    try (OutputStream out = new BufferedOutputStream(Files.newOutputStream(names))) {
      for (Path path : paths) {
        out.write(FileNameCodec.bytesOf(Path.of(".").resolve(path)));
        out.write(0);
      }
    }
    Files.createFile(archive, UnixFileMode.atMost(UnixFileMode.OWNER_READ_WRITE));
    Process tar =
        new ProcessBuilder("tar", "--create", "--file=-", "--null", "--files-from=" + names)
            .directory(root.toFile())
            .redirectOutput(archive.toFile())
            .start();
    String complaints = new String(tar.getErrorStream().readAllBytes(), UTF_8);
    if (tar.onExit().join().exitValue() != 0) {
      throw new IOException(complaints.lines().findFirst().orElse("tar failed."));
    }
  }
}
