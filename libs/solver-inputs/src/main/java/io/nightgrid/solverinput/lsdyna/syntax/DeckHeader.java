package io.nightgrid.solverinput.lsdyna.syntax;

import static java.util.stream.Collectors.joining;

import java.util.ArrayList;
import java.util.List;
import java.util.Optional;
import java.util.regex.Pattern;
import org.jspecify.annotations.Nullable;

/**
 * The main file's {@code *KEYWORD} line.
 *
 * @param lines the line and, after {@code *KEYWORD_ID} or {@code *KEYWORD_JOBID}, its card: what a
 *     wrapper deck must start with
 * @param options such as "400m" and "LONG=Y", as written but for spaces around {@code =}
 * @param jobId what the solver puts before the names of its files; null for nothing
 */
public record DeckHeader(List<String> lines, List<String> options, @Nullable String jobId) {
  /** Stands in where a deck has no such line. */
  public static final DeckHeader PLAIN = new DeckHeader(List.of("*KEYWORD"), List.of(), null);

  private static final Pattern EQUALS = Pattern.compile("\\s*=\\s*");
  private static final Pattern SEPARATOR = Pattern.compile("[\\s,]+");
  private static final int ID_FIELD_WIDTH = 20;

  public static DeckHeader of(KeywordLine keyword) {
    String joined = EQUALS.matcher(keyword.options()).replaceAll("=");
    var options = SEPARATOR.splitAsStream(joined).filter(option -> !option.isEmpty()).toList();
    String line = ("*" + keyword.name() + " " + keyword.options()).strip();
    return new DeckHeader(List.of(line), options, option(options, "JOBID=").orElse(null));
  }

  /** Returns the header with its card, which holds a job id in one field or in three. */
  public DeckHeader withIdCard(String card) {
    var parts = new ArrayList<String>();
    if (lines.get(0).startsWith("*KEYWORD_JOBID")) {
      parts.add(card);
    } else if (card.contains(",")) {
      parts.addAll(CardFieldFormat.LONG.fields(card));
    } else {
      String padded = card + " ".repeat(2 * ID_FIELD_WIDTH);
      parts.add(padded.substring(0, ID_FIELD_WIDTH));
      parts.add(padded.substring(ID_FIELD_WIDTH, 2 * ID_FIELD_WIDTH));
      parts.add(padded.substring(2 * ID_FIELD_WIDTH));
    }
    String id =
        parts.stream().map(String::strip).filter(part -> !part.isEmpty()).collect(joining("_"));
    return new DeckHeader(List.of(lines.get(0), card), options, id.isEmpty() ? jobId : id);
  }

  /** Returns the format that the line sets for its file, which has the given one until then. */
  CardFieldFormat format(CardFieldFormat inherited) {
    return option(options, "LONG=")
        .map(value -> value.matches("(?i)[YK].*") ? CardFieldFormat.LONG : CardFieldFormat.STANDARD)
        .orElse(inherited);
  }

  private static Optional<String> option(List<String> options, String prefix) {
    return options.stream()
        .filter(option -> option.regionMatches(true, 0, prefix, 0, prefix.length()))
        .map(option -> option.substring(prefix.length()))
        .filter(value -> !value.isEmpty())
        .findFirst();
  }
}
