package io.nightgrid.solverinput.lsdyna.problem;

import io.nightgrid.solverinput.SourceLocation;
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
public final class DeckProblemCollector {
  private final Set<DeckProblem> found = new LinkedHashSet<>();
  private final Map<DeckProblem.Kind, Integer> counts = new EnumMap<>(DeckProblem.Kind.class);

  public void add(DeckProblem.Kind kind, SourceLocation at, String cause, String remedy) {
    add(new DeckProblem(kind, at, cause, remedy));
  }

  public void add(DeckProblem problem) {
    if (isFull(problem.kind()) || found.contains(problem)) {
      return;
    }
    if (counts.merge(problem.kind(), 1, Integer::sum) <= DeckReaderLimits.PROBLEMS_OF_A_KIND) {
      found.add(problem);
    } else {
      String cause = "More problems of the same kind follow from here, and are not listed.";
      String remedy = "Put the others right, then check again.";
      found.add(new DeckProblem(problem.kind(), problem.at(), cause, remedy));
    }
  }

  public void malformed(SourceLocation at, String cause, String remedy) {
    add(DeckProblem.Kind.MALFORMED, at, cause, remedy);
  }

  public void doubtful(SourceLocation at, String cause, String remedy) {
    add(DeckProblem.Kind.DOUBTFUL, at, cause, remedy);
  }

  public boolean isFull(DeckProblem.Kind kind) {
    return counts.getOrDefault(kind, 0) > DeckReaderLimits.PROBLEMS_OF_A_KIND;
  }

  public void unreadable(SourceLocation at, Path file, IOException e) {
    if (e instanceof PlainTextFileOpener.NotPlainTextException unfit) {
      malformed(at, file + " " + e.getMessage() + ".", unfit.remedy);
    } else if (e instanceof NoSuchFileException) {
      add(DeckProblem.Kind.UNREADABLE, at, "There is no file " + file + ".", "Check the name.");
    } else if (e instanceof AccessDeniedException) {
      String cause = "Permission to read " + file + " is denied.";
      add(DeckProblem.Kind.UNREADABLE, at, cause, "Make it readable for the job's user.");
    } else {
      String reason = e instanceof FileSystemException named ? named.getReason() : e.getMessage();
      String cause =
          "%s can't be read: %s.".formatted(file, Objects.toString(reason, e.toString()));
      add(DeckProblem.Kind.UNREADABLE, at, cause, "Check the file and its file system.");
    }
  }

  /** Returns errors before warnings, each in the order found. */
  public List<DeckProblem> list() {
    return found.stream().sorted(Comparator.comparing(problem -> !problem.isError())).toList();
  }
}
