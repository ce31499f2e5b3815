package io.nightgrid.launcher.process;

import io.nightgrid.protocol.order.JobOrder;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.nio.file.attribute.PosixFilePermissions;
import org.jspecify.annotations.Nullable;

/**
 * The umask that a job was submitted with.
 *
 * @param octal null if the job has none, and so keeps the launcher's
 */
public record JobUmask(@Nullable String octal) {
  private static final String NEW_FILE = "rw-rw-rw-";

  public static JobUmask of(JobOrder job) {
    return new JobUmask(job.submission().umask());
  }

  /** Returns the line that sets it in a shell script. */
  public String command() {
    return octal == null ? "" : "umask %04o\n".formatted(Integer.parseInt(octal, 8));
  }

  /** Makes a file that is missing, with the mode that the job's own processes would give it. */
  public Path touch(Path file) throws IOException {
    if (octal != null && !Files.exists(file)) {
      var mode = new StringBuilder(NEW_FILE);
      int mask = Integer.parseInt(octal, 8);
      for (int bit = 0; bit < mode.length(); bit++) {
        if ((mask >> bit & 1) == 1) {
          mode.setCharAt(mode.length() - 1 - bit, '-');
        }
      }
      Files.setPosixFilePermissions(
          Files.createFile(file), PosixFilePermissions.fromString(mode.toString()));
    }
    return file;
  }
}
