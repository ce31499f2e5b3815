package io.nightgrid.batch.lsf;

import static io.nightgrid.batch.lsf.BsubOptionTable.OPTIONS;

import io.nightgrid.batch.BatchDirective;
import io.nightgrid.batch.BatchScriptException;
import io.nightgrid.batch.DirectiveReport;
import io.nightgrid.batch.ScriptText;
import io.nightgrid.batch.UntrustedText;
import java.util.ArrayDeque;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.Deque;
import java.util.List;
import java.util.regex.Matcher;
import java.util.regex.Pattern;

/** Finds the directives in a script. As in OpenLava, those after the first command count too. */
public final class BsubDirectiveParser {
  /** "# BSUB" with no option after it is prose. */
  public static final Pattern PREFIX =
      Pattern.compile("\\h*+#(BSUB(?![A-Za-z0-9_])|\\h*+(?i:BSUB)(?=\\h*+-))");

  private static final int MAX_LINE = 8192;
  private static final Pattern QUOTED = Pattern.compile("\"[^\"]*+\"?|'[^']*+'?");
  private static final Pattern COMMENT = Pattern.compile("(?:^|\\h)#");

  /** An option whose value follows in quotes with no blank, as in {@code -R"mem>1"}. */
  private static final Pattern BEFORE_QUOTE = Pattern.compile("-[A-Za-z]++(?=[\"'])");

  private final DirectiveReport report;
  private final List<BatchDirective> directives = new ArrayList<>();
  private boolean notedLateDirective;

  private BsubDirectiveParser(DirectiveReport report) {
    this.report = report;
  }

  /** Returns the directives in their order, and reports the lines that can't be read. */
  public static List<BatchDirective> parse(ScriptText script, DirectiveReport report) {
    var parser = new BsubDirectiveParser(report);
    List<String> lines = script.lines();
    boolean afterCommand = false;
    int next = 0;
    while (next < lines.size()) {
      String line = lines.get(next++);
      Matcher prefix = PREFIX.matcher(line);
      afterCommand |= ScriptText.isCommand(line);
      if (!prefix.lookingAt()) {
        continue;
      }
      String location = script.location(next - 1);
      String options = afterPrefix(line);
      while (continues(options) && next < lines.size()) {
        options = options.substring(0, options.length() - 1) + afterPrefix(lines.get(next++));
      }
      parser.readLine(location, prefix.group().strip(), options, afterCommand);
    }
    return parser.directives;
  }

  private void readLine(String location, String prefix, String options, boolean afterCommand) {
    if (!prefix.endsWith("BSUB")) {
      report.note(location + ": Ignored, as in LSF. To make it count, write #BSUB in capitals.");
      return;
    }
    if (!prefix.equals("#BSUB")) {
      report.note(
          location + ": This line counts, despite its blank. To turn it off, write ##BSUB.");
    }
    if (afterCommand && !notedLateDirective) {
      notedLateDirective = true;
      report.note(
          location + ": This directive follows a command. It counts, as do any later ones.");
    }
    report.collect(() -> addOptions(location, splitWords(location, options)));
  }

  /** A backslash that ends a comment must not take the next directive into it. */
  private static boolean continues(String options) {
    return options.endsWith("\\")
        && options.length() <= MAX_LINE
        && !COMMENT.matcher(QUOTED.matcher(options).replaceAll("x")).find();
  }

  private static String afterPrefix(String line) {
    Matcher prefix = PREFIX.matcher(line);
    return line.substring(prefix.lookingAt() ? prefix.end() : 0).stripTrailing();
  }

  private void addOptions(String location, Deque<String> words) {
    while (!words.isEmpty()) {
      String word = words.remove();
      if (!word.matches("(?s)-[A-Za-z].*")) {
        throw new BatchScriptException(
            "%s: %s is no option. Start options with a plain -, and quote values that hold blanks."
                .formatted(location, UntrustedText.quote(word)));
      }
      String option = optionOf(word);
      boolean known = OPTIONS.spellings().contains(option);
      String value = known ? word.substring(option.length()) : "";
      if (value.isEmpty() && (!known || OPTIONS.needsValue(option)) && startsWithValue(words)) {
        value = words.remove();
      }
      directives.add(new BatchDirective(location, option, value.strip()));
    }
  }

  private static boolean startsWithValue(Deque<String> words) {
    return !words.isEmpty() && !OPTIONS.spellings().contains(words.element());
  }

  /** Returns the option of a word that may hold its value too, as {@code -qnormal} does. */
  private static String optionOf(String word) {
    return OPTIONS.spellings().stream()
        .filter(known -> word.equals(known) || (word.startsWith(known) && isJoined(word, known)))
        .max(Comparator.comparingInt(String::length))
        .orElseGet(() -> word.replaceFirst("(?s)^(-\\w{1,30}).*", "$1"));
  }

  /** A longer option takes no value that starts with a letter, so {@code -oout} is {@code -o}. */
  private static boolean isJoined(String word, String option) {
    return OPTIONS.needsValue(option)
        && (option.length() == 2 || !Character.isLetter(word.charAt(option.length())));
  }

  private static Deque<String> splitWords(String location, String line) {
    if (line.length() > MAX_LINE) {
      throw new BatchScriptException(
          "%s: The line is longer than %d characters. Split it.".formatted(location, MAX_LINE));
    }
    var words = new ArrayDeque<String>();
    int position = 0;
    while (position < line.length() && line.charAt(position) != '#') {
      Matcher option = BEFORE_QUOTE.matcher(line).region(position, line.length());
      if (isBlank(line.charAt(position))) {
        position++;
      } else if (option.lookingAt()) {
        words.add(option.group());
        position = option.end();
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
