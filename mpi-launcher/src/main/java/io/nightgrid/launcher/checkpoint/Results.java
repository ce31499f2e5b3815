package io.nightgrid.launcher.checkpoint;

import io.nightgrid.launcher.store.JobStorage.Result;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.HashSet;
import java.util.List;

/** Which files of a snapshot the engineer gets, and under which names. */
public final class Results {
  private Results() {}

  /**
   * Names the outputs of all hosts.
   *
   * @param jobFolder where the job's folder is in the run directory
   * @param inputFolder the solver's working directory, relative to the job's folder
   */
  public static List<Result> of(Snapshot snapshot, Path jobFolder, Path inputFolder) {
    List<StoredFile> outputs =
        snapshot.files().stream()
            .filter(file -> file.role() == StoredFile.Role.OUTPUT)
            .sorted(Comparator.comparing(StoredFile::rank))
            .toList();
    var taken = new HashSet<String>();
    var results = new ArrayList<Result>();
    for (StoredFile file : outputs) {
      String name = nameOf(Path.of(file.path()), jobFolder, jobFolder.resolve(inputFolder));
      if (!taken.add(name)) {
        name = "rank-" + file.rank() + "/" + name;
      }
      results.add(new Result(name, file.key(), file.digest()));
    }
    return results;
  }

  private static String nameOf(Path file, Path jobFolder, Path workDir) {
    if (!workDir.relativize(file).startsWith("..")) {
      return workDir.relativize(file).toString();
    }
    Path inJob = jobFolder.relativize(file);
    return inJob.startsWith("..") ? "outside/" + file : "job-folder/" + inJob;
  }
}
