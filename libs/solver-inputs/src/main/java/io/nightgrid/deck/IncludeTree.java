package io.nightgrid.deck;

import io.nightgrid.deck.parameter.Parameters;
import io.nightgrid.deck.text.Format;
import java.io.IOException;
import java.io.InputStream;
import java.nio.file.AccessDeniedException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.stream.Collectors;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** Walks from a main file through its includes, depth first, as the solver reads them. */
final class IncludeTree {
  private final IncludeFinder finder;
  private final Parameters parameters;
  private final Problems problems;
  private final List<Include> includes = new ArrayList<>();
  private final List<Path> open = new ArrayList<>();
  private boolean whole = true;

  IncludeTree(IncludeFinder finder, Parameters parameters, Problems problems) {
    this.finder = finder;
    this.parameters = parameters;
    this.problems = problems;
  }

  /** Hands the file's keywords to the listener. A failure to read it is reported at its name. */
  void scan(Source source, Location namedAt, FileScanner.Listener listener) {
    open.add(source.file());
    parameters.enterFile();
    try (InputStream in = TextFile.open(source.file())) {
      FileScanner.Content content = new FileScanner(source, in, listener, problems).scan();
      if (source.depth() > 0 && content != FileScanner.Content.KEYWORDS) {
        reportNoKeyword(source.file(), namedAt, content);
      }
    } catch (IOException e) {
      problems.unreadable(namedAt, source.file(), e);
      whole = false;
    } finally {
      parameters.leaveFile();
      open.remove(open.size() - 1);
    }
  }

  /** Returns the reader for an include keyword's cards, or null if it names no file or folder. */
  @Nullable CardReader open(
      String keyword, Format format, Source parent, FileScanner.Listener listener) {
    IncludeKeyword kind = IncludeKeyword.of(keyword);
    if (kind == null) {
      return null;
    }
    return new IncludeCards(
        kind.layout(),
        parameters,
        problems,
        name -> {
          if (kind.role() == IncludeKeyword.Role.SEARCH_PATH) {
            finder.addSearchPath(parameters.expand(name.text()), name.at());
            return;
          }
          int depth = parent.depth() + 1;
          Path file = record(keyword, kind.role(), name, depth);
          if (file != null && kind.role() == IncludeKeyword.Role.KEYWORDS) {
            boolean timeScaled = parent.timeScaled() || name.timeScaled();
            follow(new Source(file, depth, format, timeScaled), name.at(), listener);
          }
        });
  }

  List<Include> includes() {
    return includes;
  }

  /** Returns whether every keyword file was found and read. */
  boolean isWhole() {
    return whole;
  }

  /** An empty include is a common placeholder. One with other text stands where a model should. */
  private void reportNoKeyword(Path file, Location namedAt, FileScanner.Content content) {
    if (content == FileScanner.Content.NOTHING) {
      problems.add(
          Problem.Kind.DOUBTFUL,
          namedAt,
          "%s has no keyword, only comments or nothing at all.".formatted(file),
          "If it should hold a part of the model, copy it again.");
    } else {
      whole = false;
      problems.add(
          Problem.Kind.MALFORMED,
          namedAt,
          "%s has text but no keyword, so the solver would run without it.".formatted(file),
          "Put the real keyword file in its place.");
    }
  }

  private @Nullable Path record(
      String keyword, IncludeKeyword.Role role, IncludeCards.Name name, int depth) {
    Limits.require(
        includes.size() + 1L, Limits.INCLUDES, "includes", name.at(), "Merge some of the files.");
    Problem.Kind ifMissing =
        role == IncludeKeyword.Role.PERHAPS_DATA
            ? Problem.Kind.DOUBTFUL
            : Problem.Kind.MISSING_INCLUDE;
    Path file = finder.find(parameters.expand(name.text()), name.at(), ifMissing);
    boolean followed = role == IncludeKeyword.Role.KEYWORDS;
    includes.add(new Include(name.text(), "*" + keyword, followed, file, name.at(), depth));
    if (file == null) {
      whole &= !followed;
    } else if (!followed && !Files.isReadable(file)) {
      problems.unreadable(name.at(), file, new AccessDeniedException(file.toString()));
    }
    return file;
  }

  private void follow(Source source, Location namedAt, FileScanner.Listener listener) {
    int earlier = open.indexOf(source.file());
    if (earlier < 0) {
      Limits.require(
          source.depth(),
          Limits.NESTING,
          "levels of includes",
          namedAt,
          "Include the deeper files from nearer the main one.");
      scan(source, namedAt, listener);
      return;
    }
    String cycle =
        Stream.concat(open.stream().skip(earlier), Stream.of(source.file()))
            .map(file -> String.valueOf(file.getFileName()))
            .collect(Collectors.joining(" -> "));
    problems.add(
        Problem.Kind.INCLUDE_CYCLE,
        namedAt,
        "The includes form a cycle: " + cycle + ".",
        "Remove one of them.");
  }
}
