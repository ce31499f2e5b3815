package io.nightgrid.deck.text;

import java.util.Locale;

/**
 * A line that starts with {@code *}.
 *
 * @param name in capitals, without the star
 * @param options the rest of the line as written, without a comment
 */
public record Keyword(String name, String options) {
  /** Takes apart a line whose first character is the star. */
  public static Keyword parse(String line) {
    int end = 1;
    while (end < line.length()
        && (Character.isLetterOrDigit(line.charAt(end)) || line.charAt(end) == '_')) {
      end++;
    }
    int comment = line.indexOf('$', end);
    return new Keyword(
        line.substring(1, end).toUpperCase(Locale.ROOT),
        line.substring(end, comment < 0 ? line.length() : comment).strip());
  }

  /** Returns the format of this keyword's cards, in a file whose own format is given. */
  public Format formatIn(Format file) {
    if (options.startsWith("+")) {
      return Format.LONG;
    }
    return options.startsWith("-") ? Format.STANDARD : file;
  }
}
