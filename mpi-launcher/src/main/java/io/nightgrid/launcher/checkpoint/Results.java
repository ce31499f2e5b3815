package io.nightgrid.launcher.checkpoint;

import io.nightgrid.launcher.store.JobStorage.Result;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;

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
    var results = new ArrayList<Result>();
    byName(snapshot, jobFolder, inputFolder)
        .forEach((name, file) -> results.add(new Result(name, file.key(), file.digest())));
    return results;
  }

  /**
   * Lays the outputs of all hosts out in one working directory, as they are among the results. They
   * keep their names when that directory is published in turn.
   */
  public static Snapshot gathered(Snapshot snapshot, Path jobFolder, Path inputFolder) {
    Path workDir = jobFolder.resolve(inputFolder);
    var files = new ArrayList<StoredFile>();
    byName(snapshot, jobFolder, inputFolder)
        .forEach((name, file) -> files.add(file.movedTo(workDir.resolve(name).toString())));
    return new Snapshot(List.of(), files);
  }

  private static Map<String, StoredFile> byName(
      Snapshot snapshot, Path jobFolder, Path inputFolder) {
    List<StoredFile> outputs =
        snapshot.files().stream()
            .filter(file -> file.role() == StoredFile.Role.OUTPUT)
            .sorted(
                Comparator.comparing(StoredFile::isForEveryRank).thenComparing(StoredFile::rank))
            .toList();
    var named = new LinkedHashMap<String, StoredFile>();
    for (StoredFile file : outputs) {
      String name = nameOf(Path.of(file.path()), jobFolder, jobFolder.resolve(inputFolder));
      while (named.putIfAbsent(name, file) != null && !file.isForEveryRank()) {
        name = "rank-" + file.rank() + "/" + name;
      }
    }
    return named;
  }

  private static String nameOf(Path file, Path jobFolder, Path workDir) {
    if (!workDir.relativize(file).startsWith("..")) {
      return workDir.relativize(file).toString();
    }
    Path inJob = jobFolder.relativize(file);
    return inJob.startsWith("..") ? "outside/" + file : "job-folder/" + inJob;
  }
}
