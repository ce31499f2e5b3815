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
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Set;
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

  /** A file that was found only after some folders had been tried in vain. */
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
      problems.add(
          DeckProblem.Kind.DOUBTFUL,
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
      problems.add(
          MissingIncludeExplainer.explain(
              ifMissing, written, at, deckFolder, List.copyOf(folders)));
    }
    return null;
  }

  /** Has the copy of the deck hold a file that a relative name finds, if there is one. */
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
      folders.stream()
          .limit(search.foldersTried())
          .forEach(
              folder ->
                  staging.requireFinds(
                      folder.resolve(search.name()), search.source(), search.at()));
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
      problems.add(
          DeckProblem.Kind.MALFORMED,
          at,
          "\"%s\" can't be used as a file name here.".formatted(name),
          "Remove any control characters from it.");
      return null;
    }
  }
}
