package io.nightgrid.e2e.soak.check;

import io.nightgrid.e2e.fixtures.OutputComparison;
import io.nightgrid.e2e.process.UncheckedFiles;
import java.nio.file.Files;
import java.nio.file.Path;
import java.nio.file.attribute.PosixFileAttributes;
import java.util.List;
import java.util.Map;
import java.util.TreeMap;
import java.util.TreeSet;
import java.util.regex.Pattern;
import org.apache.commons.io.function.Uncheck;

/** Compares every file of a job that has ended with those of a plain run. */
public record JobFilesChecker(ExpectedFiles expected, ViolationLog violations) {
  /** Dumps are no results. The rest are earlier attempts' logs, or Nightgrid's or Slurm's files. */
  private static final Pattern NO_OUTPUT =
      Pattern.compile(
          "d3dump.*|md(_prev|_step\\d+)?\\.cpt|mes\\d+\\..+"
              + "|nightgrid\\.log.*|\\.nightgrid(-results\\.json)?|slurm-\\d+\\.out");

  /** Wrong, missing and surplus outputs count against the given promise. */
  public void check(CheckedPromise promise) {
    expected.plainOutputs().forEach((results, plain) -> compare(results, plain, promise));
    for (Path input : UncheckedFiles.list(expected.inputs())) {
      Path copy = expected.folder().resolve(input.getFileName());
      if (!Files.exists(copy) || !OutputComparison.haveSameBytes(copy, input)) {
        violations.add(CheckedPromise.USERS_FILES_KEPT, copy + " was changed");
      }
    }
    if (expected.notes() != null && !holdsNotes(expected.notes())) {
      violations.add(CheckedPromise.USERS_FILES_KEPT, expected.folder() + " has lost its notes");
    }
  }

  /** Nightgrid may have moved the notes aside with their folder. */
  private boolean holdsNotes(String name) {
    String text = expected.folder().getFileName() + "\n";
    return UncheckedFiles.list(expected.folder().resolve("results")).stream()
        .map(results -> results.resolve(name))
        .anyMatch(notes -> Files.exists(notes) && UncheckedFiles.read(notes).equals(text));
  }

  private void compare(Path results, Path plain, CheckedPromise promise) {
    Map<String, Path> found = outputsIn(results);
    Map<String, Path> wanted = outputsIn(plain);
    var names = new TreeSet<>(found.keySet());
    names.addAll(wanted.keySet());
    for (String name : names) {
      Path result = found.get(name);
      Path original = wanted.get(name);
      if (result == null || original == null) {
        String fault = result == null ? " is missing" : " is no output of a plain run";
        violations.add(promise, results.resolve(name) + fault);
        continue;
      }
      if (!OutputComparison.match(result, original)) {
        violations.add(promise, result + " differs from a plain run's");
      }
      if (isMoreWidelyReadable(result, original)) {
        violations.add(CheckedPromise.RESULTS_STAY_PRIVATE, result + " is open to more users");
      }
    }
  }

  /** LS-DYNA numbers its last d3full by the dumps before it, so that number is left out. */
  private Map<String, Path> outputsIn(Path folder) {
    var outputs = new TreeMap<String, Path>();
    for (Path file : Files.isDirectory(folder) ? UncheckedFiles.list(folder) : List.<Path>of()) {
      String name = String.valueOf(file.getFileName());
      boolean isEngineers =
          name.equals(expected.notes()) || Files.exists(expected.inputs().resolve(name));
      if (!isEngineers && !NO_OUTPUT.matcher(name).matches()) {
        String unnumbered = name.replaceFirst("^d3full\\d+$", "d3full");
        outputs.put(outputs.containsKey(unnumbered) ? name : unnumbered, file);
      }
    }
    return outputs;
  }

  private static boolean isMoreWidelyReadable(Path result, Path original) {
    PosixFileAttributes found = attributesOf(result);
    PosixFileAttributes wanted = attributesOf(original);
    return !found.owner().equals(wanted.owner())
        || !found.group().equals(wanted.group())
        || !wanted.permissions().containsAll(found.permissions());
  }

  private static PosixFileAttributes attributesOf(Path file) {
    return Uncheck.get(() -> Files.readAttributes(file, PosixFileAttributes.class));
  }
}
