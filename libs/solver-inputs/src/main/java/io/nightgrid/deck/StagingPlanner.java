package io.nightgrid.deck;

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
 * Works out a {@link Staging} from the names by which files were found.
 *
 * <p>A file's place in the copy is its name with {@code ..} taken literally, since the copy has no
 * links. In the original, {@code link/..} leads elsewhere, so two files can claim one place.
 */
final class StagingPlanner {
  private final Path home;
  private final Problems problems;
  private final Map<Path, Path> sourceByPlace = new LinkedHashMap<>();
  private final Set<Path> folders = new TreeSet<>();
  private final Set<Path> readInPlace = new LinkedHashSet<>();

  StagingPlanner(Path home, Problems problems) {
    this.home = home;
    this.problems = problems;
    folders.add(home);
  }

  /** Notes that the name, which is absolute or starts at the main folder, led to the source. */
  void add(Path name, Path source, Location at) {
    if (name.isAbsolute()) {
      readInPlace.add(source);
      return;
    }
    Path place = home;
    for (Path step : name) {
      folders.add(place);
      if (place.getParent() == null && step.toString().equals("..")) {
        problems.add(
            Problem.Kind.CANNOT_STAGE,
            at,
            name + " climbs above the root of the file system.",
            "Take out the spare \"..\", or give an absolute name.");
        return;
      }
      place = place.resolve(step).normalize();
    }
    sourceByPlace.putIfAbsent(place, source);
    requireFinds(name, source, at);
  }

  /** Reports a problem if, in the copy, the name would find anything but the source. */
  void requireFinds(Path name, Path source, Location at) {
    Path other = name.isAbsolute() ? null : sourceByPlace.get(home.resolve(name).normalize());
    if (other != null && !other.equals(source)) {
      problems.add(
          Problem.Kind.CANNOT_STAGE,
          at,
          "In a copy of the deck, %s would lead to %s and not to %s, because \"..\" follows a symbolic link."
              .formatted(name, other, source),
          "Name the files without going through the link.");
    }
  }

  Staging plan() {
    Path root = home;
    for (Path folder : folders) {
      while (!folder.startsWith(root)) {
        root = Objects.requireNonNull(root.getParent());
      }
    }
    var copies = new ArrayList<Staging.Copy>();
    for (Map.Entry<Path, Path> entry : sourceByPlace.entrySet()) {
      copies.add(new Staging.Copy(entry.getValue(), root.relativize(entry.getKey())));
    }
    List<Path> below =
        folders.stream().map(root::relativize).filter(path -> !path.toString().isEmpty()).toList();
    return new Staging(root, root.relativize(home), copies, below, List.copyOf(readInPlace));
  }
}
