package io.nightgrid.storage.inputs;

import io.nightgrid.storage.job.JobSetupException;
import java.nio.file.Path;

/**
 * Where a job's main input is, within the job's folder.
 *
 * @param folder the solver's working directory; empty for the job's folder itself
 * @param name empty for a job that has no input, and "." if the input is the folder itself
 */
public record MainInputPath(Path folder, String name) {
  public static MainInputPath parse(String input) throws JobSetupException {
    // A path that ends in a slash, or is a dot, names the folder of a case.
    boolean isFolder = input.endsWith("/") || input.equals(".");
    Path path = Path.of(input).normalize();
    if (!isInside(path)) {
      throw new JobSetupException(
          "The input %s is outside the job's folder. Give spec.input relative to that folder."
              .formatted(input));
    }
    if (isFolder) {
      return new MainInputPath(path, ".");
    }
    Path folder = path.getParent();
    return new MainInputPath(folder == null ? Path.of("") : folder, path.getFileName().toString());
  }

  /** Returns where a restart deck is, within the job's folder. */
  public static Path parseDeck(String deck) throws JobSetupException {
    Path path = Path.of(deck).normalize();
    if (!isInside(path)) {
      throw new JobSetupException(
          "The restart deck %s is outside the job's folder. Give spec.restartFrom.deck relative to it."
              .formatted(deck));
    }
    return path;
  }

  public static boolean isInside(Path name) {
    return !name.isAbsolute() && !name.normalize().startsWith("..");
  }

  /** Returns the input's name in the job's folder. */
  public Path path() {
    return resolve(Path.of(name));
  }

  /** Returns the name in the job's folder of a file that the input names. */
  public Path resolve(Path named) {
    return folder.resolve(named).normalize();
  }

  public boolean isFolder() {
    return name.equals(".");
  }

  public boolean isNone() {
    return name.isEmpty();
  }
}
