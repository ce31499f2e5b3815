package io.nightgrid.launcher.checkpoint;

import io.nightgrid.launcher.FileNames;
import io.nightgrid.launcher.checkpoint.StoredFile.Role;
import io.nightgrid.launcher.store.JobFolderLayout;
import io.nightgrid.launcher.store.PathAttributes;
import io.nightgrid.launcher.store.PathAttributes.FileType;
import io.nightgrid.launcher.store.ResultFile;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.HashSet;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Set;

/** Which files, folders and links of a snapshot the engineer gets, and under which names. */
public final class Results {
  private final Path jobFolder;
  private final Path workDir;
  private final Map<String, StoredFile> files = new LinkedHashMap<>();
  private final Map<String, StoredEntry> entries = new LinkedHashMap<>();
  private final Set<String> folders = new HashSet<>();

  private Results(Snapshot snapshot, Path jobFolder, Path inputFolder) {
    this.jobFolder = jobFolder;
    this.workDir = jobFolder.resolve(inputFolder);
    snapshot.files().stream()
        .filter(StoredFile::isResult)
        .sorted(Comparator.comparing(StoredFile::isForEveryRank).thenComparing(StoredFile::rank))
        .forEach(this::add);
    snapshot.entries().stream().filter(StoredEntry::output).forEach(this::add);
    for (StoredEntry entry : snapshot.entries()) {
      if (entry.attributes().type() == FileType.FOLDER && folders.contains(nameOf(entry.path()))) {
        entries.put(nameOf(entry.path()), entry);
      }
    }
  }

  /**
   * Names the outputs of all hosts.
   *
   * @param jobFolder where the job's folder is in the run directory
   * @param inputFolder the solver's working directory, relative to the job's folder
   */
  public static List<ResultFile> of(Snapshot snapshot, Path jobFolder, Path inputFolder) {
    var named = new Results(snapshot, jobFolder, inputFolder);
    var results = new ArrayList<ResultFile>();
    named.entries.forEach(
        (name, entry) -> results.add(ResultFile.withoutContent(name, entry.attributes())));
    named.files.forEach(
        (name, file) ->
            results.add(
                new ResultFile(
                    name,
                    file.key(),
                    file.digest(),
                    PathAttributes.file(file.mode()),
                    Keys.commitOf(file.key()))));
    return results;
  }

  /**
   * Lays the outputs of all hosts out in one working directory, as they are among the results. They
   * keep their names when that directory is published in turn.
   */
  public static Snapshot gathered(Snapshot snapshot, Path jobFolder, Path inputFolder) {
    var named = new Results(snapshot, jobFolder, inputFolder);
    var entries = new ArrayList<StoredEntry>();
    var files = new ArrayList<StoredFile>();
    named.entries.forEach(
        (name, entry) ->
            entries.add(new StoredEntry(named.pathOf(name), entry.attributes(), entry.output())));
    named.files.forEach((name, file) -> files.add(file.movedTo(named.pathOf(name), Role.OUTPUT)));
    return new Snapshot(entries, files, snapshot.lineage(), snapshot.unsaved());
  }

  private void add(StoredFile file) {
    String name = nameOf(file.path());
    if (file.isForEveryRank() && !isFree(name)) {
      return;
    }
    if (!isFree(name)) {
      String below = "/" + name;
      String folder = "rank-" + file.rank();
      name =
          (isFree(folder + below)
                  ? folder
                  : FileNames.unused(folder, "", other -> !isFree(other + below)))
              + below;
    }
    files.put(name, file);
    folders.addAll(FileNames.foldersAbove(name));
  }

  private void add(StoredEntry entry) {
    String name = nameOf(entry.path());
    if (!name.isEmpty() && isFree(name)) {
      entries.put(name, entry);
      folders.addAll(FileNames.foldersAbove(name));
    }
  }

  /** One host's file may have the name of another's folder, or of the ledger. */
  private boolean isFree(String name) {
    return !name.startsWith(JobFolderLayout.RESERVED_PREFIX)
        && !files.containsKey(name)
        && !folders.contains(name)
        && FileNames.foldersAbove(name).stream()
            .noneMatch(above -> files.containsKey(above) || isLink(above));
  }

  private boolean isLink(String name) {
    StoredEntry entry = entries.get(name);
    return entry != null && entry.attributes().type() == FileType.LINK;
  }

  private String nameOf(String path) {
    Path file = Path.of(path);
    if (!workDir.relativize(file).startsWith("..")) {
      return workDir.relativize(file).toString();
    }
    Path inJob = jobFolder.relativize(file);
    return (inJob.startsWith("..")
            ? Path.of("outside", path)
            : Path.of("job-folder").resolve(inJob))
        .toString();
  }

  private String pathOf(String name) {
    return workDir.resolve(name).toString();
  }
}
