package io.nightgrid.launcher.process;

import static java.nio.charset.StandardCharsets.UTF_8;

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
    if (octal != null && file.toFile().createNewFile()) {
      UnixFileMode.set(file, 0666 & ~Integer.parseInt(octal, 8));
    }
    return file;
  }

  /** Does the same for a folder and those above it. Other hosts may be doing so too. */
  public void createFolders(Path folder) throws IOException {
    if (octal == null) {
      Files.createDirectories(folder);
    } else if (!Files.isDirectory(folder)) {
      String mkdir = command() + "exec mkdir -p -- \"$0\"";
      Process process =
          new ProcessBuilder("/bin/sh", "-c", mkdir, folder.toString())
              .redirectErrorStream(true)
              .start();
      String output = new String(process.getInputStream().readAllBytes(), UTF_8).strip();
      if (process.onExit().join().exitValue() != 0) {
        throw new IOException(output);
      }
    }
  }
}
