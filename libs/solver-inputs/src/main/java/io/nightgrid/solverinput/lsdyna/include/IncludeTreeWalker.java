package io.nightgrid.solverinput.lsdyna.include;

import static io.nightgrid.solverinput.lsdyna.problem.DeckReaderLimits.INCLUDES;
import static io.nightgrid.solverinput.lsdyna.problem.DeckReaderLimits.NESTING;

import io.nightgrid.solverinput.SourceLocation;
import io.nightgrid.solverinput.lsdyna.include.IncludeCardReader.Layout;
import io.nightgrid.solverinput.lsdyna.parameter.DeckParameterTable;
import io.nightgrid.solverinput.lsdyna.problem.DeckProblem.Kind;
import io.nightgrid.solverinput.lsdyna.problem.DeckProblemCollector;
import io.nightgrid.solverinput.lsdyna.problem.DeckReaderLimits;
import io.nightgrid.solverinput.lsdyna.problem.PlainTextFileOpener;
import io.nightgrid.solverinput.lsdyna.syntax.CardFieldFormat;
import io.nightgrid.solverinput.lsdyna.syntax.KeywordCardReader;
import io.nightgrid.solverinput.lsdyna.syntax.KeywordFile;
import io.nightgrid.solverinput.lsdyna.syntax.KeywordFileScanner;
import io.nightgrid.solverinput.lsdyna.syntax.KeywordFileScanner.Content;
import io.nightgrid.solverinput.lsdyna.syntax.KeywordFileScanner.Listener;
import java.io.IOException;
import java.io.InputStream;
import java.nio.file.AccessDeniedException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.regex.Pattern;
import java.util.stream.Collectors;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** Walks from a main file through its includes, depth first, as the solver reads them. */
public final class IncludeTreeWalker {
  private final IncludeFileFinder finder;
  private final DeckParameterTable parameters;
  private final DeckProblemCollector problems;
  private final List<DeckInclude> includes = new ArrayList<>();
  private final List<Path> openFiles = new ArrayList<>();
  private boolean complete = true;

  public IncludeTreeWalker(
      IncludeFileFinder finder, DeckParameterTable parameters, DeckProblemCollector problems) {
    this.finder = finder;
    this.parameters = parameters;
    this.problems = problems;
  }

  /** Hands the file's keywords to the listener. A failure to read it is reported at its name. */
  public void scan(KeywordFile source, SourceLocation namedAt, Listener listener) {
    openFiles.add(source.file());
    parameters.enterFile();
    try (InputStream in = PlainTextFileOpener.open(source.file())) {
      Content content = new KeywordFileScanner(source, in, listener, problems).scan();
      if (source.depth() > 0 && content != Content.KEYWORDS) {
        reportNoKeyword(source.file(), namedAt, content);
      }
    } catch (IOException e) {
      problems.unreadable(namedAt, source.file(), e);
      complete = false;
    } finally {
      parameters.leaveFile();
      openFiles.remove(openFiles.size() - 1);
    }
  }

  /** Returns the reader for an include keyword's cards, or null if it names no file or folder. */
  public @Nullable KeywordCardReader open(
      String keyword, CardFieldFormat format, KeywordFile parent, Listener listener) {
    IncludeKeyword kind = IncludeKeyword.of(keyword);
    if (kind == null) {
      return null;
    }
    return new IncludeCardReader(
        kind.layout(),
        parameters,
        problems,
        name -> {
          if (kind.role() == Role.SEARCH_PATH) {
            finder.addSearchPath(parameters.expand(name.text()), name.at());
            return;
          }
          int depth = parent.depth() + 1;
          Path file = findAndRecord(keyword, kind.role(), name, depth);
          if (file != null && kind.role() == Role.KEYWORDS) {
            boolean timeScaled = parent.timeScaled() || name.timeScaled();
            follow(new KeywordFile(file, depth, format, timeScaled), name.at(), listener);
          }
        });
  }

  public List<DeckInclude> includes() {
    return List.copyOf(includes);
  }

  /** Returns whether every keyword file was found and read. */
  public boolean isComplete() {
    return complete;
  }

  /** An empty include is a common placeholder. One with other text stands where a model should. */
  private void reportNoKeyword(Path file, SourceLocation namedAt, Content content) {
    if (content == Content.NOTHING) {
      problems.doubtful(
          namedAt,
          "%s has no keyword, only comments or nothing at all.".formatted(file),
          "If it should hold a part of the model, copy it again.");
    } else {
      complete = false;
      problems.malformed(
          namedAt,
          "%s has text but no keyword, so the solver would run without it.".formatted(file),
          "Put the real keyword file in its place.");
    }
  }

  private @Nullable Path findAndRecord(
      String keyword, Role role, IncludeCardReader.Name name, int depth) {
    DeckReaderLimits.require(
        includes.size() + 1L, INCLUDES, "includes", name.at(), "Merge some of the files.");
    Kind ifMissing = role == Role.PERHAPS_DATA ? Kind.DOUBTFUL : Kind.MISSING_INCLUDE;
    Path file = finder.find(parameters.expand(name.text()), name.at(), ifMissing);
    boolean followed = role == Role.KEYWORDS;
    includes.add(new DeckInclude(name.text(), "*" + keyword, file, name.at(), depth));
    if (file == null) {
      complete &= !followed;
    } else if (!followed && !Files.isReadable(file)) {
      problems.unreadable(name.at(), file, new AccessDeniedException(file.toString()));
    }
    return file;
  }

  private void follow(KeywordFile source, SourceLocation namedAt, Listener listener) {
    int earlier = openFiles.indexOf(source.file());
    if (earlier < 0) {
      String remedy = "Include the deeper files from nearer the main one.";
      DeckReaderLimits.require(source.depth(), NESTING, "levels of includes", namedAt, remedy);
      scan(source, namedAt, listener);
      return;
    }
    String cycle =
        Stream.concat(openFiles.stream().skip(earlier), Stream.of(source.file()))
            .map(file -> String.valueOf(file.getFileName()))
            .collect(Collectors.joining(" -> "));
    String cause = "The includes form a cycle: " + cycle + ".";
    problems.add(Kind.INCLUDE_CYCLE, namedAt, cause, "Remove one of them.");
  }

  /** What a name stands for. */
  private enum Role {
    SEARCH_PATH,
    KEYWORDS,
    DATA,
    /** The keyword is not one that is known to read a file, so a miss is no error. */
    PERHAPS_DATA
  }

  /** What the names under an include keyword stand for, and where they are. */
  private record IncludeKeyword(Role role, Layout layout) {
    private static final Pattern DATA =
        Pattern.compile(
            "INCLUDE_(BINARY|TRANSFORM_BINARY|NASTRAN|TRIM|COSIM|ISPG|(STAMPED|COMPENSATION|WD)_.*)");

    /** Returns null for any keyword that names no file or folder. */
    static @Nullable IncludeKeyword of(String name) {
      return switch (name) {
        case "INCLUDE" -> new IncludeKeyword(Role.KEYWORDS, Layout.EVERY_CARD);
        case "INCLUDE_PATH", "INCLUDE_PATH_RELATIVE" ->
            new IncludeKeyword(Role.SEARCH_PATH, Layout.EVERY_CARD);
        case "INCLUDE_TRANSFORM" ->
            new IncludeKeyword(Role.KEYWORDS, Layout.FIRST_CARD_THEN_FACTORS);
        case "INCLUDE_AUTO_OFFSET", "INCLUDE_AUTO_OFFSET_USER" ->
            new IncludeKeyword(Role.KEYWORDS, Layout.FIRST_CARD);
        case "INCLUDE_MULTISCALE", "INCLUDE_MULTISCALE_SPOTWELD" ->
            new IncludeKeyword(Role.DATA, Layout.SECOND_CARD);
        case "INCLUDE_COMPENSATION_SYMMETRIC_LINES", "INCLUDE_COMPENSATION_TANGENT_CONSTRAINT" ->
            null;
        default -> {
          Role role = DATA.matcher(name).matches() ? Role.DATA : Role.PERHAPS_DATA;
          yield name.startsWith("INCLUDE_") ? new IncludeKeyword(role, Layout.FIRST_CARD) : null;
        }
      };
    }
  }
}
