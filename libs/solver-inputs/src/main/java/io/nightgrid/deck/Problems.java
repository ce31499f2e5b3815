package io.nightgrid.deck;

import java.io.IOException;
import java.nio.file.AccessDeniedException;
import java.nio.file.FileSystemException;
import java.nio.file.NoSuchFileException;
import java.nio.file.Path;
import java.util.Comparator;
import java.util.EnumMap;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Set;

/** Collects problems. Each kind is capped by itself, so that a flood of one hides no other. */
final class Problems {
  private final Set<Problem> found = new LinkedHashSet<>();
  private final Map<Problem.Kind, Integer> counts = new EnumMap<>(Problem.Kind.class);

  void add(Problem.Kind kind, Location at, String cause, String remedy) {
    add(new Problem(kind, at, cause, remedy));
  }

  void add(Problem problem) {
    if (isFull(problem.kind()) || found.contains(problem)) {
      return;
    }
    if (counts.merge(problem.kind(), 1, Integer::sum) <= Limits.PROBLEMS_OF_A_KIND) {
      found.add(problem);
    } else {
      found.add(
          new Problem(
              problem.kind(),
              problem.at(),
              "More problems of the same kind follow from here, and are not listed.",
              "Put the others right, then check again."));
    }
  }

  boolean isFull(Problem.Kind kind) {
    return counts.getOrDefault(kind, 0) > Limits.PROBLEMS_OF_A_KIND;
  }

  void unreadable(Location at, Path file, IOException e) {
    if (e instanceof TextFile.Unfit unfit) {
      add(Problem.Kind.MALFORMED, at, file + " " + e.getMessage() + ".", unfit.remedy);
    } else if (e instanceof NoSuchFileException) {
      add(Problem.Kind.UNREADABLE, at, "There is no file " + file + ".", "Check the name.");
    } else if (e instanceof AccessDeniedException) {
      add(
          Problem.Kind.UNREADABLE,
          at,
          "Permission to read " + file + " is denied.",
          "Make it readable for the job's user.");
    } else {
      String reason = e instanceof FileSystemException named ? named.getReason() : e.getMessage();
      add(
          Problem.Kind.UNREADABLE,
          at,
          "%s can't be read: %s.".formatted(file, Objects.toString(reason, e.toString())),
          "Check the file and its file system.");
    }
  }

  /** Returns errors before warnings, each in the order found. */
  List<Problem> list() {
    return found.stream().sorted(Comparator.comparing(problem -> !problem.isError())).toList();
  }
}
