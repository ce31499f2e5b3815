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
   * @param workDir the solver's working directory, relative to the run directory
   */
  public static List<Result> of(Snapshot snapshot, Path workDir) {
    List<StoredFile> outputs =
        snapshot.files().stream()
            .filter(file -> file.role() == StoredFile.Role.OUTPUT)
            .sorted(Comparator.comparing(StoredFile::rank))
            .toList();
    var taken = new HashSet<String>();
    var results = new ArrayList<Result>();
    for (StoredFile file : outputs) {
      Path relative = workDir.relativize(Path.of(file.path()));
      String name = relative.startsWith("..") ? "job-folder/" + file.path() : relative.toString();
      if (!taken.add(name)) {
        name = "rank-" + file.rank() + "/" + name;
      }
      results.add(new Result(name, file.key(), file.digest()));
    }
    return results;
  }
}
