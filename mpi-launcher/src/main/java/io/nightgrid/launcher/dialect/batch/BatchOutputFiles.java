package io.nightgrid.launcher.dialect.batch;

import io.nightgrid.launcher.dialect.OutputFiles;
import io.nightgrid.protocol.order.CommandOrder;
import io.nightgrid.protocol.order.JobOrder;
import io.nightgrid.protocol.report.CheckpointReport;
import io.nightgrid.protocol.report.HostFault.Missing;
import io.nightgrid.storage.files.FileSystemUtil;
import io.nightgrid.storage.files.UnixFileMode;
import io.nightgrid.storage.job.HostFaultException;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.nio.file.StandardOpenOption;
import java.time.temporal.ChronoUnit;
import org.jspecify.annotations.Nullable;

/**
 * Makes the files for a batch job's standard streams, and keeps what earlier attempts wrote.
 *
 * @param repeatsFrom the checkpoint that the work has gone back to, while its output has not
 */
record BatchOutputFiles(
    JobOrder job, BatchFileLayout layout, @Nullable CheckpointReport repeatsFrom) {
  /** How a run relates to the job's earlier ones. */
  enum Start {
    FIRST,
    /** The program starts from the beginning again. */
    REPEATED,
    /** The program goes on from the state that it saved. */
    RESUMED
  }

  OutputFiles prepare(Start start) throws HostFaultException {
    Path stdout = prepare(layout.command().stdout(), start);
    return new OutputFiles(
        stdout, layout.streamsShareAFile() ? stdout : prepare(layout.command().stderr(), start));
  }

  private @Nullable Path prepare(CommandOrder.@Nullable Stream stream, Start start)
      throws HostFaultException {
    if (stream == null) {
      return null;
    }
    Path file = layout.inFolder(stream.path()).normalize();
    try {
      if (Files.isRegularFile(file) && Files.size(file) > 0) {
        handleEarlierOutput(file, stream.append(), start);
      }
      Files.createDirectories(FileSystemUtil.parentOf(file));
      Files.newOutputStream(file, StandardOpenOption.CREATE, StandardOpenOption.APPEND).close();
      return file;
    } catch (IOException e) {
      throw new HostFaultException(
          Missing.JOB_FILE,
          "The job's output can't be written. %s. Mount its folder on every host, or name another file."
              .formatted(FileSystemUtil.describe(e)));
    }
  }

  /** A file that is appended to may be other jobs' too, so it stays where it is. */
  private void handleEarlierOutput(Path file, boolean append, Start start) throws IOException {
    if (repeatsFrom != null) {
      String line =
          "\nnightgrid: Attempt %d resumes job %s from checkpoint %d, of %s. What it printed after that is printed again.\n"
              .formatted(
                  job.attempt(),
                  job.name(),
                  repeatsFrom.number(),
                  repeatsFrom.committedAt().truncatedTo(ChronoUnit.SECONDS));
      Files.writeString(file, line, StandardOpenOption.APPEND);
    } else if (append && start == Start.REPEATED) {
      String line =
          "\nnightgrid: Job %s did not finish. Attempt %d runs it again from its start.\n";
      Files.writeString(file, line.formatted(job.name(), job.attempt()), StandardOpenOption.APPEND);
    } else if (start == Start.REPEATED) {
      Path real = file.toRealPath();
      int mode = UnixFileMode.of(real);
      Files.move(
          real, real.resolveSibling(real.getFileName() + ".before-attempt-" + job.attempt()));
      UnixFileMode.set(Files.createFile(real), mode);
    } else if (!append && start == Start.FIRST) {
      Files.write(file, new byte[0]);
    }
  }
}
