package io.nightgrid.e2e.soak.workload;

import io.nightgrid.e2e.fixtures.LocalJobUser;
import io.nightgrid.e2e.process.UncheckedFiles;
import io.nightgrid.e2e.soak.check.ExpectedFiles;
import java.nio.file.Path;
import java.util.List;
import java.util.TreeMap;
import java.util.stream.IntStream;

/** One submission of a workload, in a folder of its own, and what its engineer has done to it. */
final class SoakJob {
  /** A file of the engineer's, which lies where the results go. */
  private static final String NOTES = "notes.txt";

  private final SoakExample example;
  private final Path folder;
  private final SoakEngineerShell shell;
  private String batchId = "";
  private boolean edited;
  private boolean storeRemoved;

  SoakJob(SoakExample example, Path folder, SoakEngineerShell shell) {
    this.example = example;
    this.folder = folder;
    this.shell = shell;
  }

  String name() {
    return String.valueOf(folder.getFileName());
  }

  SoakExample example() {
    return example;
  }

  boolean isInSlurm() {
    return example.workload() == SoakWorkload.SLURM;
  }

  String batchId() {
    return batchId;
  }

  boolean wasEdited() {
    return edited;
  }

  boolean lostItsStore() {
    return storeRemoved;
  }

  /** Returns a name for each step. */
  List<String> jobNames() {
    return IntStream.range(0, example.plainOutputs().size())
        .mapToObj(step -> step == 0 ? name() : name() + "-step-" + (step + 1))
        .toList();
  }

  /** Writes the inputs into a folder that is new, or a copy of another job's. */
  void writeInputs() {
    LocalJobUser.current().own(UncheckedFiles.publicFolder(folder));
    run("cp %s/* .".formatted(example.inputs()));
    if (!isInSlurm()) {
      run("mkdir -p results/%1$s && echo %1$s >results/%1$s/%2$s".formatted(name(), NOTES));
    }
  }

  void submit() {
    String previous = "";
    for (int step = 0; step < jobNames().size(); step++) {
      String name = jobNames().get(step);
      String submit = example.workload().steps().get(step).submit();
      batchId = run("NAME=%s PREVIOUS=%s\n%s".formatted(name, previous, submit));
      previous = name;
    }
  }

  void delete() {
    run("kubectl delete dynajob " + String.join(" ", jobNames()));
  }

  void editInputs() {
    edited = true;
    run(example.workload().edit());
  }

  /** Puts the original text back into each input that differs. */
  void undoEdit() {
    run(
        "for input in %s/*; do cmp -s $input ${input##*/} || cp $input .; done"
            .formatted(example.inputs()));
  }

  /** The job goes on writing meanwhile, so some of the store may be left. */
  void removeStore() {
    storeRemoved = true;
    run("rm -rf .nightgrid || true");
  }

  /** The job goes on writing meanwhile, so some files may be gone before they are copied. */
  void copyFolderTo(SoakJob copy) {
    LocalJobUser.current().own(UncheckedFiles.publicFolder(copy.folder));
    run("cp -a . %s || true".formatted(copy.folder));
  }

  String run(String text) {
    return shell.run(folder, text).orFail();
  }

  /** Says what must be in the job's folder, which the file server has in {@code exports}. */
  ExpectedFiles expectedFiles(Path exports) {
    Path onServer = exports.resolve(name());
    var outputs = new TreeMap<Path, Path>();
    for (int step = 0; step < jobNames().size(); step++) {
      Path results = isInSlurm() ? onServer : onServer.resolve("results/" + jobNames().get(step));
      outputs.put(results, example.plainOutputs().get(step));
    }
    return new ExpectedFiles(onServer, example.inputs(), outputs, isInSlurm() ? null : NOTES);
  }
}
