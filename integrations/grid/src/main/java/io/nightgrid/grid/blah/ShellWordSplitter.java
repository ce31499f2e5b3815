package io.nightgrid.grid.blah;

import io.nightgrid.batch.BatchScriptException;
import io.nightgrid.batch.UntrustedText;
import java.util.ArrayList;
import java.util.List;

/** Splits the lists that BLAH passes as one word. Quotes work as in a shell; nothing expands. */
final class ShellWordSplitter {
  private static final char UNQUOTED = ' ';

  private ShellWordSplitter() {}

  static List<String> split(String text) {
    var words = new ArrayList<String>();
    var word = new StringBuilder();
    boolean inWord = false;
    char quote = UNQUOTED;
    int position = 0;
    while (position < text.length()) {
      char next = text.charAt(position++);
      if (quote == UNQUOTED && " \t\n".indexOf(next) >= 0) {
        if (inWord) {
          words.add(word.toString());
        }
        word.setLength(0);
        inWord = false;
        continue;
      }
      inWord = true;
      if (next == '\\' && escapes(quote, text, position)) {
        word.append(text.charAt(position++));
      } else if (next == quote) {
        quote = UNQUOTED;
      } else if (quote == UNQUOTED && "\"'".indexOf(next) >= 0) {
        quote = next;
      } else {
        word.append(next);
      }
    }
    if (quote != UNQUOTED) {
      throw new BatchScriptException(
          "A quote in %s is never closed. Close it.".formatted(UntrustedText.quote(text)));
    }
    if (inWord) {
      words.add(word.toString());
    }
    return words;
  }

  /** blahpd also puts a backslash before brackets and ampersands, which its wordexp leaves in. */
  private static boolean escapes(char quote, String text, int position) {
    if (position == text.length()) {
      return false;
    }
    char next = text.charAt(position);
    return quote == UNQUOTED || (quote == '"' && "\"\\$`()&".indexOf(next) >= 0);
  }
}
