package io.nightgrid.launcher.dialect.lammps;

import static java.nio.file.StandardCopyOption.REPLACE_EXISTING;

import io.nightgrid.launcher.dialect.RunDirectoryLayout;
import io.nightgrid.storage.files.FileSystemUtil;
import io.nightgrid.storage.job.JobSetupException;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;

/**
 * Stages the files above the job's folder that an input reads by a relative name. A checkpoint
 * holds only the run directory, so the copies are kept in there, and are linked to where the input
 * reads them.
 *
 * @param root the run directory
 * @param copies the folder within it that holds the copies
 * @param top the folder in scratch that stands for the root of the file system
 */
record LammpsOutsideFileStager(Path root, Path workDir, Path copies, Path top) {
  static LammpsOutsideFileStager of(RunDirectoryLayout layout) {
    Path root = layout.root();
    Path top = root.resolve(layout.runFolder().relativize(Path.of(""))).normalize();
    return new LammpsOutsideFileStager(
        root, layout.workDir(), root.resolve("nightgrid.outside"), top);
  }

  /** Copies those of an input's files that are outside, from the input's own folder. */
  void copy(Path inputFolder, List<Path> names) throws IOException, JobSetupException {
    for (Path name : names) {
      Path place = workDir.resolve(name).normalize();
      if (name.isAbsolute() || place.startsWith(root)) {
        continue;
      }
      if (!place.startsWith(top)) {
        throw new JobSetupException(
            ("The input reads %s, which climbs higher than the job's path goes. Give"
                    + " spec.storage.path without symbolic links, or use an absolute name.")
                .formatted(name));
      }
      Path copy = copies.resolve(top.relativize(place));
      Files.createDirectories(FileSystemUtil.parentOf(copy));
      Files.copy(inputFolder.resolve(name), copy, REPLACE_EXISTING);
    }
  }

  void putInPlace() throws IOException {
    for (Path copy : FileSystemUtil.filesBelow(copies).keySet()) {
      Path place = top.resolve(copies.relativize(copy));
      Files.createDirectories(FileSystemUtil.parentOf(place));
      Files.deleteIfExists(place);
      Files.createSymbolicLink(place, copy);
    }
  }
}
