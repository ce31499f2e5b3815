package io.nightgrid.grid.bsub;

import io.nightgrid.grid.GridException;
import io.nightgrid.grid.Text;
import java.util.ArrayList;
import java.util.Iterator;
import java.util.List;
import java.util.regex.Matcher;
import java.util.regex.Pattern;

/** Finds the directives in a script. As in OpenLava, those after the first command count too. */
public final class Script {
  /** "# BSUB" with no option after it is prose. */
  static final Pattern MARK =
      Pattern.compile("\\h*+#(BSUB(?![A-Za-z0-9_])|\\h*+(?i:BSUB)(?=\\h*+-))");

  /** An option whose value follows with no blank, as in {@code -n4} or {@code -R"mem>1"}. */
  private static final Pattern JOINED = Pattern.compile("-[A-Za-z](?=[0-9\"'])");

  private static final Pattern QUOTED = Pattern.compile("\"[^\"]*+\"?|'[^']*+'?");
  private static final Pattern COMMENT = Pattern.compile("(?:^|\\h)#");

  private Script() {}

  /** Returns the directives in their order. {@code name} is the script's, for messages. */
  public static List<Directive> directives(String name, String text) {
    var directives = new ArrayList<Directive>();
    List<String> lines = text.lines().toList();
    int next = 0;
    while (next < lines.size()) {
      Matcher mark = MARK.matcher(lines.get(next++));
      if (!mark.lookingAt()) {
        continue;
      }
      String where = name + ":" + next;
      if (!mark.group().endsWith("BSUB")) {
        throw new GridException(
            where
                + ": LSF would skip this line. Write #BSUB in capitals, or ##BSUB to turn it off.");
      }
      var options = new StringBuilder(afterMark(lines.get(next - 1)));
      while (continues(options.toString()) && next < lines.size()) {
        options.setLength(options.length() - 1);
        options.append(afterMark(lines.get(next++)));
      }
      addOptions(where, words(where, options.toString()).iterator(), directives);
    }
    return directives;
  }

  /** A backslash that ends a comment must not take the next directive into it. */
  private static boolean continues(String options) {
    return options.endsWith("\\")
        && !COMMENT.matcher(QUOTED.matcher(options).replaceAll("x")).find();
  }

  private static String afterMark(String line) {
    Matcher mark = MARK.matcher(line);
    return line.substring(mark.lookingAt() ? mark.end() : 0).stripTrailing();
  }

  private static void addOptions(String where, Iterator<String> words, List<Directive> found) {
    while (words.hasNext()) {
      String option = words.next();
      if (!option.matches("-[A-Za-z_]{1,20}")) {
        throw new GridException(
            "%s: %s is no option. Start options with a plain -, and quote values that hold blanks."
                .formatted(where, Text.shown(option)));
      }
      var bare = new Directive(where, option, "");
      if (!Options.takesValue(bare)) {
        found.add(bare);
        continue;
      }
      String value = words.hasNext() ? words.next() : "";
      if (value.isBlank() || Options.isKnown(value)) {
        throw bare.refusal("It has no value. Add one.");
      }
      found.add(new Directive(where, option, value.strip()));
    }
  }

  private static List<String> words(String where, String line) {
    var words = new ArrayList<String>();
    int at = 0;
    while (at < line.length() && line.charAt(at) != '#') {
      Matcher joined = JOINED.matcher(line).region(at, line.length());
      if (isBlank(line.charAt(at))) {
        at++;
      } else if (joined.lookingAt()) {
        words.add(joined.group());
        at = joined.end();
      } else {
        var word = new StringBuilder();
        at = readWord(where, line, at, word);
        words.add(word.toString());
      }
    }
    return words;
  }

  /** Returns where the word ends. */
  private static int readWord(String where, String line, int start, StringBuilder word) {
    int at = start;
    while (at < line.length() && !isBlank(line.charAt(at))) {
      char next = line.charAt(at++);
      if (next == '"' || next == '\'') {
        int close = line.indexOf(next, at);
        if (close < 0) {
          throw new GridException("%s: A quote is never closed. Add a %c.".formatted(where, next));
        }
        word.append(line, at, close);
        at = close + 1;
      } else if (next >= '\u2018' && next <= '\u201e' && word.isEmpty()) {
        throw new GridException(where + ": LSF takes no curly quotes. Type \" instead.");
      } else {
        word.append(next);
      }
    }
    return at;
  }

  private static boolean isBlank(char character) {
    return character == '\t' || Character.isSpaceChar(character);
  }
}
