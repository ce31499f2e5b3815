package io.nightgrid.solverinput.lsdyna.pfile;

import static io.nightgrid.solverinput.lsdyna.problem.DeckReaderLimits.PFILE_SIZE;

import io.nightgrid.solverinput.SourceLocation;
import io.nightgrid.solverinput.lsdyna.problem.DeckProblem;
import io.nightgrid.solverinput.lsdyna.problem.DeckProblemCollector;
import io.nightgrid.solverinput.lsdyna.problem.DeckReaderLimits;
import io.nightgrid.solverinput.lsdyna.problem.PlainTextFileOpener;
import io.nightgrid.solverinput.lsdyna.syntax.BoundedLineReader;
import java.io.IOException;
import java.io.InputStream;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.regex.Pattern;
import java.util.stream.Collectors;

/**
 * The MPP solver's parameter file, which {@code p=} names.
 *
 * @param forRun the text to hand the solver: the same, with {@code lstc_reduce} and without {@code
 *     local} and {@code global} folders. It means nothing if there are errors.
 * @param problems errors first
 */
public record LsDynaPfile(LsDynaMppSettings settings, String forRun, List<DeckProblem> problems) {
  private static final String REDUCE_SECTION = "general { lstc_reduce }";
  private static final Pattern OPENING =
      Pattern.compile("(?i)(gen(eral)?|dir(ectory)?|decomp(osition)?|contact)\\s*\\{");

  /** Stands in for a job that has no pfile. */
  public static final LsDynaPfile EMPTY =
      new LsDynaPfile(LsDynaMppSettings.NONE, REDUCE_SECTION + "\n", List.of());

  /** Reads a pfile. Whatever is wrong with it comes back in {@link #problems()}. */
  public static LsDynaPfile read(Path file) {
    var problems = new DeckProblemCollector();
    var parser = new LsDynaPfileParser(problems, /* inDeck= */ false);
    try {
      List<String> lines = lines(file);
      for (int i = 0; i < lines.size(); i++) {
        parser.read(lines.get(i), new SourceLocation(file, i + 1L));
      }
      parser.finish();
      return new LsDynaPfile(parser.settings(), rewrite(lines, parser), problems.list());
    } catch (IOException e) {
      problems.unreadable(new SourceLocation(file, 0), file, e);
    } catch (DeckReaderLimits.ExceededException e) {
      problems.add(e.problem);
    }
    return new LsDynaPfile(parser.settings(), "", problems.list());
  }

  /** Returns whether the file opens with a pfile section and has no keyword line. */
  public static boolean looksLikePfile(Path file) {
    try {
      List<String> lines =
          lines(file).stream().filter(line -> !LsDynaPfileParser.isComment(line)).toList();
      return lines.stream().noneMatch(line -> line.startsWith("*"))
          && OPENING.matcher(String.join(" ", lines).strip()).lookingAt();
    } catch (IOException | DeckReaderLimits.ExceededException e) {
      return false;
    }
  }

  private static List<String> lines(Path file) throws IOException {
    var at = new SourceLocation(file, 0);
    DeckReaderLimits.require(
        Files.size(file), PFILE_SIZE, "bytes in a pfile", at, "Check that it is a pfile.");
    var lines = new ArrayList<String>();
    try (InputStream in = PlainTextFileOpener.open(file)) {
      var reader = new BoundedLineReader(in, PFILE_SIZE);
      while (reader.next()) {
        lines.add(reader.text());
      }
    }
    return lines;
  }

  private static String rewrite(List<String> original, LsDynaPfileParser parser) {
    List<StringBuilder> lines = original.stream().map(StringBuilder::new).toList();
    for (LsDynaPfileParser.Word word : parser.directoryWords()) {
      // Spaces keep the columns of the other words true.
      int length = word.text().length();
      lineOf(word, lines).replace(word.column(), word.column() + length, " ".repeat(length));
    }
    boolean lacksReduce = !parser.settings().lstcReduce();
    LsDynaPfileParser.Word brace = parser.generalBrace();
    if (lacksReduce && brace != null) {
      lineOf(brace, lines).insert(brace.column() + 1, " lstc_reduce ");
    }
    String added = lacksReduce && brace == null ? EMPTY.forRun : "";
    return lines.stream()
        .map(line -> line.toString().stripTrailing() + "\n")
        .collect(Collectors.joining("", "", added));
  }

  private static StringBuilder lineOf(LsDynaPfileParser.Word word, List<StringBuilder> lines) {
    return lines.get(Math.toIntExact(word.at().line() - 1));
  }
}
