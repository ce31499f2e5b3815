package io.nightgrid.solverinput.lsdyna.include;

import io.nightgrid.solverinput.SourceLocation;
import io.nightgrid.solverinput.lsdyna.problem.DeckProblem;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.Arrays;
import java.util.Comparator;
import java.util.List;
import java.util.Optional;
import java.util.stream.Stream;

/** Says why a file was not found, by trying the mistakes that people make. */
final class MissingIncludeExplainer {
  private MissingIncludeExplainer() {}

  static DeckProblem explain(
      DeckProblem.Kind kind, String name, SourceLocation at, Path deckFolder, List<Path> folders) {
    String where;
    if (name.startsWith("/")) {
      where = "";
    } else {
      where = " in " + deckFolder + (folders.size() > 1 ? " or along the search path" : "");
    }
    return new DeckProblem(
        kind,
        at,
        "The file \"%s\" was not found%s.".formatted(name, where),
        remedy(name, at, deckFolder, folders));
  }

  private static String remedy(
      String name, SourceLocation at, Path deckFolder, List<Path> folders) {
    if (name.contains("\\")) {
      return "This is a Windows path. Write it with / and without a drive letter.";
    }
    if (name.contains("\uFFFD")) {
      return "The name is not in UTF-8. Save the deck as UTF-8, or rename the file in ASCII.";
    }
    if (Files.exists(deckFolder.resolve(name))) {
      return "A folder or special file has that name. Name a regular file.";
    }
    if (Files.isRegularFile(at.file().resolveSibling(name))) {
      return "It lies beside the file that names it, but names start at the main file's folder."
          + " Give the path from there, or add an *INCLUDE_PATH_RELATIVE.";
    }
    return folders.stream()
        .flatMap(folder -> inOtherCase(deckFolder.resolve(folder).resolve(name)).stream())
        .findFirst()
        .map(other -> "Letter case matters on Linux: the file is called " + other + ".")
        .orElse("Put it there, correct the name, or name its folder in an earlier *INCLUDE_PATH.");
  }

  private static Optional<String> inOtherCase(Path file) {
    Path folder = file.getParent();
    String[] names = folder == null ? null : folder.toFile().list();
    String wanted = String.valueOf(file.getFileName());
    return Stream.ofNullable(names)
        .flatMap(Arrays::stream)
        .filter(name -> name.equalsIgnoreCase(wanted) && !name.equals(wanted))
        .min(Comparator.naturalOrder());
  }
}
