package io.nightgrid.deck;

import io.nightgrid.deck.text.Format;
import io.nightgrid.deck.text.Keyword;
import java.util.ArrayList;
import java.util.List;
import java.util.Optional;
import java.util.regex.Pattern;
import java.util.stream.Collectors;
import org.jspecify.annotations.Nullable;

/**
 * The main file's {@code *KEYWORD} line.
 *
 * @param lines the line and, after {@code *KEYWORD_ID} or {@code *KEYWORD_JOBID}, its card: what a
 *     wrapper deck must start with
 * @param options such as "400m" and "LONG=Y", as written but for spaces around {@code =}
 * @param jobId what the solver puts before the names of its files; null for nothing
 */
public record Header(List<String> lines, List<String> options, @Nullable String jobId) {
  /** Stands in where a deck has no such line. */
  static final Header PLAIN = new Header(List.of("*KEYWORD"), List.of(), null);

  private static final Pattern EQUALS = Pattern.compile("\\s*=\\s*");
  private static final Pattern SEPARATOR = Pattern.compile("[\\s,]+");
  private static final int ID_FIELD_WIDTH = 20;

  public Header {
    lines = List.copyOf(lines);
    options = List.copyOf(options);
  }

  static Header of(Keyword keyword) {
    List<String> options =
        SEPARATOR
            .splitAsStream(EQUALS.matcher(keyword.options()).replaceAll("="))
            .filter(option -> !option.isEmpty())
            .toList();
    String line = ("*" + keyword.name() + " " + keyword.options()).strip();
    return new Header(List.of(line), options, option(options, "JOBID=").orElse(null));
  }

  /** Returns the header with its card, which holds a job id in one field or in three. */
  Header withIdCard(String card) {
    var parts = new ArrayList<String>();
    if (lines.get(0).startsWith("*KEYWORD_JOBID")) {
      parts.add(card);
    } else if (card.contains(",")) {
      parts.addAll(Format.LONG.fields(card));
    } else {
      String padded = card + " ".repeat(2 * ID_FIELD_WIDTH);
      parts.add(padded.substring(0, ID_FIELD_WIDTH));
      parts.add(padded.substring(ID_FIELD_WIDTH, 2 * ID_FIELD_WIDTH));
      parts.add(padded.substring(2 * ID_FIELD_WIDTH));
    }
    String id =
        parts.stream()
            .map(String::strip)
            .filter(part -> !part.isEmpty())
            .collect(Collectors.joining("_"));
    return new Header(List.of(lines.get(0), card), options, id.isEmpty() ? jobId : id);
  }

  /** Returns the format that the line sets for its file, which has the given one until then. */
  Format format(Format inherited) {
    return option(options, "LONG=")
        .map(value -> value.matches("(?i)[YK].*") ? Format.LONG : Format.STANDARD)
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
