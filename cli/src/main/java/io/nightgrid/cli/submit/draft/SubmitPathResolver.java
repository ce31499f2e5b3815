package io.nightgrid.cli.submit.draft;

import static io.nightgrid.cli.command.CommandException.refused;

import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.Objects;

/** Resolves paths as a job needs them: folders absolute, and inputs relative to their folder. */
public final class SubmitPathResolver {
  private SubmitPathResolver() {}

  /**
   * Returns a path that exists without its dots. Links stay, since a link such as /proj is often
   * the one name that all hosts share; but ".." after a link goes where the system takes it.
   */
  public static Path absolute(Path path) {
    Path typed = path.toAbsolutePath();
    Path tidy = typed.normalize();
    return Files.exists(tidy) && real(tidy).equals(real(typed)) ? tidy : real(typed);
  }

  /** Returns a main input, which is a file or the folder of a case. */
  static Path readableInput(Path path) {
    return Files.isDirectory(path) && Files.isReadable(path) ? absolute(path) : readableFile(path);
  }

  static Path readableFile(Path path) {
    if (Files.isDirectory(path)) {
      throw refused(path + " is a folder. Name a file in it that you may read.");
    }
    if (!Files.isRegularFile(path)) {
      throw refused("There is no file " + path.toAbsolutePath() + ". Check the name and its case.");
    }
    if (!Files.isReadable(path)) {
      throw refused(
          "You may not read " + path + ", so neither may your job. Check its permissions.");
    }
    return absolute(path);
  }

  public static Path folderOf(Path file) {
    return Objects.requireNonNull(file.getParent());
  }

  /**
   * Returns the folder of a job whose input an earlier job is to write. If the input's own folder
   * is missing too, as results/first is, it is the nearest one above that is no job's output.
   */
  static Path folderForMissing(Path input) {
    if (String.valueOf(input.getFileName()).matches("(?i).*\\.(lsf|bsub|slurm|sbatch|pbs|sge)")) {
      throw refused(
          "There is no file %s. A batch script is read when it is submitted.".formatted(input));
    }
    Path folder = folderOf(input);
    while (!Files.isDirectory(folder)
        || (!folder.equals(input.getParent()) && folder.endsWith("results"))) {
      folder = folderOf(folder);
    }
    return absolute(folder);
  }

  /** Returns the folder in whose copy the solver runs, and in which the results appear. */
  static Path workFolderOf(Path input) {
    return Files.isDirectory(input) ? input : folderOf(input);
  }

  /** Returns the value of {@code spec.input}, in which a folder is "." or ends in a slash. */
  public static String inputName(Path folder, Path input) {
    if (!Files.isDirectory(input)) {
      return inside(folder, input);
    }
    return real(input).equals(real(folder)) ? "." : inside(folder, input) + "/";
  }

  /** Returns the name that a job in the folder has for the file. */
  static String inside(Path folder, Path file) {
    if (file.startsWith(folder)) {
      return folder.relativize(file).toString();
    }
    Path resolved = real(folderOf(file)).resolve(file.getFileName());
    if (!resolved.startsWith(real(folder))) {
      throw refused(
          "%s is outside the job's folder, %s. Move it in there.".formatted(file, folder));
    }
    return real(folder).relativize(resolved).toString();
  }

  public static Path commonFolder(List<Path> files) {
    Path common = folderOf(files.get(0));
    for (Path file : files) {
      while (!file.startsWith(common)) {
        common = folderOf(common);
      }
    }
    return common;
  }

  public static Path real(Path path) {
    try {
      return path.toRealPath();
    } catch (IOException e) {
      throw refused(path + " doesn't exist here, or you may not enter it. Check the name.", e);
    }
  }
}
