package io.nightgrid.solverinput.lsdyna.include;

import io.nightgrid.solverinput.SourceLocation;
import io.nightgrid.solverinput.lsdyna.problem.DeckProblem;
import io.nightgrid.solverinput.lsdyna.problem.DeckProblemCollector;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.LinkedHashMap;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Set;
import java.util.TreeSet;

/**
 * Works out a {@link DeckStagingPlan} from the names by which files were found.
 *
 * <p>A file's place in the copy is its name with {@code ..} taken literally, since the copy has no
 * links. In the original, {@code link/..} leads elsewhere, so two files can claim one place.
 */
final class DeckStagingPlanner {
  private final Path deckFolder;
  private final DeckProblemCollector problems;
  private final Map<Path, Path> sourceByPlace = new LinkedHashMap<>();
  private final Set<Path> folders = new TreeSet<>();
  private final Set<Path> readInPlace = new LinkedHashSet<>();

  DeckStagingPlanner(Path deckFolder, DeckProblemCollector problems) {
    this.deckFolder = deckFolder;
    this.problems = problems;
    folders.add(deckFolder);
  }

  /** Notes that the name, which is absolute or starts at the main folder, led to the source. */
  void add(Path name, Path source, SourceLocation at) {
    if (name.isAbsolute()) {
      readInPlace.add(source);
      return;
    }
    Path place = deckFolder;
    for (Path step : name) {
      folders.add(place);
      if (place.getParent() == null && step.toString().equals("..")) {
        problems.add(
            DeckProblem.Kind.CANNOT_STAGE,
            at,
            name + " climbs above the root of the file system.",
            "Take out the spare \"..\", or give an absolute name.");
        return;
      }
      place = place.resolve(step).normalize();
    }
    sourceByPlace.putIfAbsent(place, source);
    checkResolvesTo(name, source, at);
  }

  /** Reports a problem if, in the copy, the name would find anything but the source. */
  void checkResolvesTo(Path name, Path source, SourceLocation at) {
    Path other = name.isAbsolute() ? null : sourceByPlace.get(deckFolder.resolve(name).normalize());
    if (other != null && !other.equals(source)) {
      problems.add(
          DeckProblem.Kind.CANNOT_STAGE,
          at,
          "In a copy of the deck, %s would lead to %s and not to %s, because \"..\" follows a symbolic link."
              .formatted(name, other, source),
          "Name the files without going through the link.");
    }
  }

  DeckStagingPlan plan() {
    Path root = deckFolder;
    for (Path folder : folders) {
      while (!folder.startsWith(root)) {
        root = Objects.requireNonNull(root.getParent());
      }
    }
    var copies = new ArrayList<DeckStagingPlan.Copy>();
    for (Map.Entry<Path, Path> entry : sourceByPlace.entrySet()) {
      copies.add(new DeckStagingPlan.Copy(entry.getValue(), root.relativize(entry.getKey())));
    }
    List<Path> below =
        folders.stream().map(root::relativize).filter(path -> !path.toString().isEmpty()).toList();
    return new DeckStagingPlan(
        root, root.relativize(deckFolder), List.copyOf(copies), below, List.copyOf(readInPlace));
  }
}
