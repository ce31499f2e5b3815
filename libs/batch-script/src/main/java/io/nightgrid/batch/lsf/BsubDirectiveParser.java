package io.nightgrid.batch.lsf;

import io.nightgrid.batch.BatchDirective;
import io.nightgrid.batch.BatchScriptException;
import io.nightgrid.batch.UntrustedText;
import java.util.ArrayList;
import java.util.Iterator;
import java.util.List;
import java.util.regex.Matcher;
import java.util.regex.Pattern;

/** Finds the directives in a script. As in OpenLava, those after the first command count too. */
public final class BsubDirectiveParser {
  /** "# BSUB" with no option after it is prose. */
  static final Pattern PREFIX =
      Pattern.compile("\\h*+#(BSUB(?![A-Za-z0-9_])|\\h*+(?i:BSUB)(?=\\h*+-))");

  /** An option whose value follows with no blank, as in {@code -n4} or {@code -R"mem>1"}. */
  private static final Pattern JOINED = Pattern.compile("-[A-Za-z](?=[0-9\"'])");

  private static final Pattern QUOTED = Pattern.compile("\"[^\"]*+\"?|'[^']*+'?");
  private static final Pattern COMMENT = Pattern.compile("(?:^|\\h)#");

  private BsubDirectiveParser() {}

  /** Returns the directives in their order. {@code name} is the script's, for messages. */
  public static List<BatchDirective> parse(String name, String text) {
    var directives = new ArrayList<BatchDirective>();
    List<String> lines = text.lines().toList();
    int next = 0;
    while (next < lines.size()) {
      Matcher prefix = PREFIX.matcher(lines.get(next++));
      if (!prefix.lookingAt()) {
        continue;
      }
      String location = name + ":" + next;
      if (!prefix.group().endsWith("BSUB")) {
        throw new BatchScriptException(
            location
                + ": LSF would skip this line. Write #BSUB in capitals, or ##BSUB to turn it off.");
      }
      var options = new StringBuilder(afterPrefix(lines.get(next - 1)));
      while (continues(options.toString()) && next < lines.size()) {
        options.setLength(options.length() - 1);
        options.append(afterPrefix(lines.get(next++)));
      }
      addOptions(location, splitWords(location, options.toString()).iterator(), directives);
    }
    return directives;
  }

  /** A backslash that ends a comment must not take the next directive into it. */
  private static boolean continues(String options) {
    return options.endsWith("\\")
        && !COMMENT.matcher(QUOTED.matcher(options).replaceAll("x")).find();
  }

  private static String afterPrefix(String line) {
    Matcher prefix = PREFIX.matcher(line);
    return line.substring(prefix.lookingAt() ? prefix.end() : 0).stripTrailing();
  }

  private static void addOptions(
      String location, Iterator<String> words, List<BatchDirective> found) {
    while (words.hasNext()) {
      String option = words.next();
      if (!option.matches("-[A-Za-z_]{1,20}")) {
        throw new BatchScriptException(
            "%s: %s is no option. Start options with a plain -, and quote values that hold blanks."
                .formatted(location, UntrustedText.quote(option)));
      }
      var bare = new BatchDirective(location, option, "");
      if (!BsubOptions.takesValue(bare)) {
        found.add(bare);
        continue;
      }
      String value = words.hasNext() ? words.next() : "";
      if (value.isBlank() || BsubOptions.isKnown(value)) {
        throw bare.refusal("It has no value. Add one.");
      }
      found.add(new BatchDirective(location, option, value.strip()));
    }
  }

  private static List<String> splitWords(String location, String line) {
    var words = new ArrayList<String>();
    int position = 0;
    while (position < line.length() && line.charAt(position) != '#') {
      Matcher joined = JOINED.matcher(line).region(position, line.length());
      if (isBlank(line.charAt(position))) {
        position++;
      } else if (joined.lookingAt()) {
        words.add(joined.group());
        position = joined.end();
      } else {
        var word = new StringBuilder();
        position = readWord(location, line, position, word);
        words.add(word.toString());
      }
    }
    return words;
  }

  /** Returns where the word ends. */
  private static int readWord(String location, String line, int start, StringBuilder word) {
    int position = start;
    while (position < line.length() && !isBlank(line.charAt(position))) {
      char next = line.charAt(position++);
      if (next == '"' || next == '\'') {
        int close = line.indexOf(next, position);
        if (close < 0) {
          throw new BatchScriptException(
              "%s: A quote is never closed. Add a %c.".formatted(location, next));
        }
        word.append(line, position, close);
        position = close + 1;
      } else if (next >= '\u2018' && next <= '\u201e' && word.isEmpty()) {
        throw new BatchScriptException(location + ": LSF takes no curly quotes. Type \" instead.");
      } else {
        word.append(next);
      }
    }
    return position;
  }

  private static boolean isBlank(char character) {
    return character == '\t' || Character.isSpaceChar(character);
  }
}
