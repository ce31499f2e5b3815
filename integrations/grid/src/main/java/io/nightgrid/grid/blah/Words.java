package io.nightgrid.grid.blah;

import io.nightgrid.grid.GridException;
import io.nightgrid.grid.Text;
import java.util.ArrayList;
import java.util.List;

/** Splits the lists that BLAH passes as one word. Quotes work as in a shell; nothing expands. */
final class Words {
  private static final char UNQUOTED = ' ';

  private Words() {}

  static List<String> split(String text) {
    var words = new ArrayList<String>();
    var word = new StringBuilder();
    boolean begun = false;
    char quote = UNQUOTED;
    int at = 0;
    while (at < text.length()) {
      char next = text.charAt(at++);
      if (quote == UNQUOTED && " \t\n".indexOf(next) >= 0) {
        if (begun) {
          words.add(word.toString());
        }
        word.setLength(0);
        begun = false;
        continue;
      }
      begun = true;
      if (next == '\\' && escapes(quote, text, at)) {
        word.append(text.charAt(at++));
      } else if (next == quote) {
        quote = UNQUOTED;
      } else if (quote == UNQUOTED && "\"'".indexOf(next) >= 0) {
        quote = next;
      } else {
        word.append(next);
      }
    }
    if (quote != UNQUOTED) {
      throw new GridException(
          "A quote in %s is never closed. Close it.".formatted(Text.shown(text)));
    }
    if (begun) {
      words.add(word.toString());
    }
    return words;
  }

  /** blahpd also puts a backslash before brackets and ampersands, which its wordexp leaves in. */
  private static boolean escapes(char quote, String text, int at) {
    if (at == text.length()) {
      return false;
    }
    char next = text.charAt(at);
    return quote == UNQUOTED || (quote == '"' && "\"\\$`()&".indexOf(next) >= 0);
  }
}
