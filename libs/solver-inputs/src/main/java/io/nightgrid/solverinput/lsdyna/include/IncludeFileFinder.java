package io.nightgrid.solverinput.lsdyna.include;

import io.nightgrid.solverinput.SourceLocation;
import io.nightgrid.solverinput.lsdyna.problem.DeckProblem;
import io.nightgrid.solverinput.lsdyna.problem.DeckProblemCollector;
import io.nightgrid.solverinput.lsdyna.problem.DeckReaderLimits;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.InvalidPathException;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.Comparator;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Optional;
import java.util.Set;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** Looks for files as the solver does: in the main file's folder, then along the search path. */
public final class IncludeFileFinder {
  private final Path deckFolder;
  private final DeckProblemCollector problems;
  private final DeckStagingPlanner staging;
  private final Set<String> searchPaths = new LinkedHashSet<>();
  private final Set<Path> folders = new LinkedHashSet<>(List.of(Path.of("")));
  private final List<Search> searches = new ArrayList<>();
  private int searchPathLines;

  /** A file that was found after the given number of folders had been tried. */
  private record Search(Path name, int foldersTried, Path source, SourceLocation at) {}

  public IncludeFileFinder(Path deckFolder, DeckProblemCollector problems) {
    this.deckFolder = deckFolder;
    this.problems = problems;
    this.staging = new DeckStagingPlanner(deckFolder, problems);
  }

  public void addMain(Path name, Path source, SourceLocation at) {
    staging.add(name, source, at);
  }

  void addSearchPath(String name, SourceLocation at) {
    DeckReaderLimits.require(
        ++searchPathLines, DeckReaderLimits.SEARCH_PATHS, "search paths", at, "List fewer.");
    searchPaths.add(name);
    Path folder = parse(name, at);
    if (folder != null && Files.isDirectory(deckFolder.resolve(folder))) {
      folders.add(folder);
    } else {
      problems.doubtful(
          at,
          "The search path %s is not a folder.".formatted(name),
          "Correct or remove it. A relative one starts at %s.".formatted(deckFolder));
    }
  }

  /** Returns the file's real path. If there is none, reports a problem of the given kind. */
  @Nullable Path find(String written, SourceLocation at, DeckProblem.Kind ifMissing) {
    Path name = parse(written, at);
    if (name == null) {
      return null;
    }
    int tried = 0;
    for (Path folder : folders) {
      Path candidate = folder.resolve(name);
      // Unlike Files.isRegularFile, this costs no exception for each miss.
      if (deckFolder.resolve(candidate).toFile().isFile()) {
        return accept(name, candidate, tried, at);
      }
      tried++;
    }
    if (!problems.isFull(ifMissing)) {
      String along = folders.size() > 1 ? " or along the search path" : "";
      String where = written.startsWith("/") ? "" : " in " + deckFolder + along;
      String cause = "The file \"%s\" was not found%s.".formatted(written, where);
      problems.add(ifMissing, at, cause, remedyForMissing(written, at));
    }
    return null;
  }

  /** Adds the file with this relative name to the staging plan, if it exists. */
  void stageIfPresent(Path name, SourceLocation at) {
    if (deckFolder.resolve(name).toFile().isFile()) {
      accept(name, name, 0, at);
    }
  }

  public List<String> searchPaths() {
    return List.copyOf(searchPaths);
  }

  public DeckStagingPlan staging() {
    for (Search search : searches) {
      for (Path folder : List.copyOf(folders).subList(0, search.foldersTried())) {
        staging.checkResolvesTo(folder.resolve(search.name()), search.source(), search.at());
      }
    }
    return staging.plan();
  }

  private @Nullable Path accept(Path name, Path candidate, int tried, SourceLocation at) {
    try {
      Path source = deckFolder.resolve(candidate).toRealPath();
      staging.add(candidate, source, at);
      searches.add(new Search(name, tried, source, at));
      return source;
    } catch (IOException e) {
      problems.unreadable(at, candidate, e);
      return null;
    }
  }

  /** Returns null, and reports a problem, for text that is no file name. */
  @Nullable Path parse(String name, SourceLocation at) {
    try {
      return Path.of(name);
    } catch (InvalidPathException e) {
      problems.malformed(
          at,
          "\"%s\" can't be used as a file name here.".formatted(name),
          "Remove any control characters from it.");
      return null;
    }
  }

  /** Says why a file was not found, by trying the mistakes that people make. */
  private String remedyForMissing(String name, SourceLocation at) {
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
