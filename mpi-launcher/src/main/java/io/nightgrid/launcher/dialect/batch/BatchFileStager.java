package io.nightgrid.launcher.dialect.batch;

import static java.nio.file.StandardCopyOption.REPLACE_EXISTING;

import io.nightgrid.protocol.order.CommandOrder;
import io.nightgrid.protocol.report.HostFault.Missing;
import io.nightgrid.storage.files.FileSystemUtil;
import io.nightgrid.storage.files.UnixFileMode;
import io.nightgrid.storage.job.HostFaultException;
import io.nightgrid.storage.job.PodLog;
import java.io.IOException;
import java.io.UncheckedIOException;
import java.nio.file.AccessDeniedException;
import java.nio.file.FileVisitOption;
import java.nio.file.Files;
import java.nio.file.NoSuchFileException;
import java.nio.file.Path;
import java.util.List;
import java.util.stream.Stream;

/** Copies a batch job's named files into its working directory, and out of it. */
record BatchFileStager(CommandOrder command, BatchFileLayout layout) {

  void stageIn() throws IOException {
    try {
      for (CommandOrder.Transfer transfer : command.stageIn()) {
        Path copy = layout.inWorkDir(transfer.to());
        copy(layout.inFolder(transfer.from()), copy);
        // Files that come over the grid have lost their modes.
        if (("./" + transfer.to()).equals(command.program())
            && !copy.toFile().setExecutable(true)) {
          throw new AccessDeniedException(copy.toString());
        }
      }
    } catch (NoSuchFileException | AccessDeniedException e) {
      throw new HostFaultException(
          Missing.JOB_FILE,
          ("The job's files can't be staged. %s. Put them where every host sees them and the job's"
                  + " user may use them.")
              .formatted(FileSystemUtil.describe(e)));
    }
  }

  /** A missing output is no error: a program that fails may never have written it. */
  void stageOut() throws IOException {
    for (int index = 0; index < command.stageOut().size(); index++) {
      CommandOrder.Transfer transfer = command.stageOut().get(index);
      Path output = layout.inWorkDir(transfer.from());
      if (!Files.exists(output)) {
        PodLog.info("The command has left no output %s.".formatted(transfer.from()));
      } else if (!isSame(output, layout.inFolder(transfer.to()))) {
        if (output.toRealPath().startsWith(layout.scratch().toRealPath())) {
          makeReadable(output);
        }
        copy(output, layout.root().resolve(BatchFileLayout.outputName(index)));
      }
    }
  }

  /** One output that its owner can't read must not cost the job its other outputs. */
  private static void makeReadable(Path output) throws IOException {
    if (!Files.isSymbolicLink(output)) {
      UnixFileMode.grantOwnerAccess(output);
      for (Path inner :
          Files.isDirectory(output) ? FileSystemUtil.listSorted(output) : List.<Path>of()) {
        makeReadable(inner);
      }
    }
  }

  private static void copy(Path source, Path target) throws IOException {
    if (isSame(source, target)) {
      return;
    }
    List<Path> all;
    try (Stream<Path> walk = Files.walk(source, FileVisitOption.FOLLOW_LINKS)) {
      all = walk.toList();
    } catch (UncheckedIOException e) {
      throw new IOException(e.getMessage(), e);
    }
    for (Path path : all) {
      Path copy = target.resolve(source.relativize(path));
      if (Files.isDirectory(path)) {
        Files.createDirectories(FileSystemUtil.parentOf(copy));
        UnixFileMode.createFolder(copy, UnixFileMode.of(path) | UnixFileMode.OWNER_ALL);
      } else if (Files.isRegularFile(path)) {
        Files.createDirectories(FileSystemUtil.parentOf(copy));
        UnixFileMode.set(Files.copy(path, copy, REPLACE_EXISTING), UnixFileMode.of(path));
      }
    }
  }

  private static boolean isSame(Path one, Path other) throws IOException {
    return Files.exists(other) && Files.isSameFile(one, other);
  }
}
