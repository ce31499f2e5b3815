package io.nightgrid.e2e.process;

import java.io.IOException;
import java.io.UncheckedIOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.nio.file.attribute.PosixFilePermissions;
import java.util.List;
import java.util.stream.Stream;
import org.apache.commons.io.function.Uncheck;

/** File operations for a harness, in which any failure of the disk ends the run. */
public final class UncheckedFiles {
  private UncheckedFiles() {}

  /** Makes a folder that the job's user may enter, whatever the umask. */
  public static Path publicFolder(Path folder) {
    return setPermissions(Uncheck.get(() -> Files.createDirectories(folder)), "rwxr-xr-x");
  }

  public static Path privateFolder(Path folder) {
    return setPermissions(publicFolder(folder), "rwx------");
  }

  public static Path setPermissions(Path file, String permissions) {
    return Uncheck.get(
        () -> Files.setPosixFilePermissions(file, PosixFilePermissions.fromString(permissions)));
  }

  public static Path write(Path file, String text) {
    return Uncheck.get(() -> Files.writeString(file, text));
  }

  /** Writes a file that the job's user may read, whatever the umask. */
  public static Path writePublic(Path file, String text) {
    return setPermissions(write(file, text), "rw-r--r--");
  }

  public static String read(Path file) {
    return Uncheck.get(() -> Files.readString(file));
  }

  public static Path copy(Path from, Path to) {
    return Uncheck.get(() -> Files.copy(from, to));
  }

  public static List<Path> list(Path folder) {
    try (Stream<Path> entries = Files.list(folder)) {
      return entries.sorted().toList();
    } catch (IOException e) {
      throw new UncheckedIOException(e);
    }
  }

  public static void remove(Path folder) {
    ForegroundProcess.run("rm", "--recursive", "--force", "--", folder.toString()).orFail();
  }
}
