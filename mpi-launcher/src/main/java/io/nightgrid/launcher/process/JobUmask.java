package io.nightgrid.launcher.process;

import io.nightgrid.protocol.order.JobOrder;
import io.nightgrid.storage.files.UnixFileMode;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import org.jspecify.annotations.Nullable;

/** The umask that a job was submitted with; if null, the job keeps the launcher's. */
public record JobUmask(@Nullable String octal) {

  public static JobUmask of(JobOrder job) {
    return new JobUmask(job.submission().umask());
  }

  public String command() {
    return octal == null ? "" : "umask %04o\n".formatted(Integer.parseInt(octal, 8));
  }

  /** Makes a file that is missing, with the mode that the job's own processes would give it. */
  public Path touch(Path file) throws IOException {
    if (octal != null && !Files.exists(file)) {
      UnixFileMode.set(Files.createFile(file), 0666 & ~Integer.parseInt(octal, 8));
    }
    return file;
  }
}
