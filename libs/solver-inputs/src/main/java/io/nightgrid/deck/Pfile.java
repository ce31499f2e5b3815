package io.nightgrid.deck;

import io.nightgrid.deck.text.LineReader;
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
public record Pfile(MppSettings settings, String forRun, List<Problem> problems) {
  private static final String REDUCE_SECTION = "general { lstc_reduce }";
  private static final Pattern OPENING =
      Pattern.compile("(?i)(gen(eral)?|dir(ectory)?|decomp(osition)?|contact)\\s*\\{");

  /** Stands in for a job that has no pfile. */
  public static final Pfile EMPTY = new Pfile(MppSettings.NONE, REDUCE_SECTION + "\n", List.of());

  public Pfile {
    problems = List.copyOf(problems);
  }

  /** Reads a pfile. Whatever is wrong with it comes back in {@link #problems()}. */
  public static Pfile read(Path file) {
    var problems = new Problems();
    var parser = PfileParser.ofFile(problems);
    try {
      List<String> lines = lines(file);
      for (int i = 0; i < lines.size(); i++) {
        parser.read(lines.get(i), new Location(file, i + 1L));
      }
      parser.finish();
      return new Pfile(parser.settings(), rewrite(lines, parser), problems.list());
    } catch (IOException e) {
      problems.unreadable(new Location(file, 0), file, e);
    } catch (Limits.Exceeded e) {
      problems.add(e.problem);
    }
    return new Pfile(parser.settings(), "", problems.list());
  }

  /** Returns whether the file opens with a pfile section and has no keyword line. */
  public static boolean isOne(Path file) {
    try {
      List<String> lines =
          lines(file).stream().filter(line -> !PfileParser.isComment(line)).toList();
      return lines.stream().noneMatch(line -> line.startsWith("*"))
          && OPENING.matcher(String.join(" ", lines).strip()).lookingAt();
    } catch (IOException | Limits.Exceeded e) {
      return false;
    }
  }

  private static List<String> lines(Path file) throws IOException {
    var at = new Location(file, 0);
    Limits.require(
        Files.size(file), Limits.PFILE_SIZE, "bytes in a pfile", at, "Check that it is a pfile.");
    var lines = new ArrayList<String>();
    try (InputStream in = TextFile.open(file)) {
      var reader = new LineReader(in, Limits.PFILE_SIZE);
      while (reader.next()) {
        lines.add(reader.text());
      }
    }
    return lines;
  }

  private static String rewrite(List<String> original, PfileParser parser) {
    List<StringBuilder> lines = original.stream().map(StringBuilder::new).toList();
    for (PfileParser.Word word : parser.directoryWords()) {
      // Spaces keep the columns of the other words true.
      int length = word.text().length();
      lineOf(word, lines).replace(word.column(), word.column() + length, " ".repeat(length));
    }
    String added = "";
    if (!parser.settings().lstcReduce()) {
      PfileParser.Word brace = parser.generalBrace();
      if (brace == null) {
        added = EMPTY.forRun;
      } else {
        lineOf(brace, lines).insert(brace.column() + 1, " lstc_reduce ");
      }
    }
    return lines.stream()
        .map(line -> line.toString().stripTrailing() + "\n")
        .collect(Collectors.joining("", "", added));
  }

  private static StringBuilder lineOf(PfileParser.Word word, List<StringBuilder> lines) {
    return lines.get(Math.toIntExact(word.at().line() - 1));
  }
}
