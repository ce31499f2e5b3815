package io.nightgrid.solverinput.lsdyna.syntax;

import java.util.Locale;

/**
 * A line that starts with {@code *}.
 *
 * @param name in capitals, without the star
 * @param options the rest of the line as written, without a comment
 */
public record KeywordLine(String name, String options) {
  /** Takes apart a line whose first character is the star. */
  public static KeywordLine parse(String line) {
    int end = 1;
    while (end < line.length()
        && (Character.isLetterOrDigit(line.charAt(end)) || line.charAt(end) == '_')) {
      end++;
    }
    int comment = line.indexOf('$', end);
    return new KeywordLine(
        line.substring(1, end).toUpperCase(Locale.ROOT),
        line.substring(end, comment < 0 ? line.length() : comment).strip());
  }

  /** Returns the format of this keyword's cards, in a file whose own format is given. */
  public CardFieldFormat formatIn(CardFieldFormat file) {
    if (options.startsWith("+")) {
      return CardFieldFormat.LONG;
    }
    return options.startsWith("-") ? CardFieldFormat.STANDARD : file;
  }
}
