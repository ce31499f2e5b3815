package io.nightgrid.batch.slurm;

import static io.nightgrid.batch.UntrustedText.quote;
import static io.nightgrid.batch.slurm.SbatchOptionTable.OPTIONS;

import io.nightgrid.batch.BatchDirective;
import io.nightgrid.batch.BatchScriptException;
import io.nightgrid.batch.DirectiveReport;
import io.nightgrid.batch.ScriptText;
import java.util.ArrayDeque;
import java.util.ArrayList;
import java.util.Deque;
import java.util.List;
import java.util.regex.Matcher;
import java.util.regex.Pattern;

/** Finds the directives in a script: those that start a line, up to the first command. */
public final class SbatchDirectiveParser {
  /** Also matches what only looks like a directive, so that its author can be told. */
  public static final Pattern PREFIX = Pattern.compile("#SBATCH|\\h*+#(?i:SBATCH|SLURM)(?=\\h++-)");

  private static final int MAX_LINE = 8192;

  private final String location;
  private final List<BatchDirective> directives;
  private final Deque<String> words = new ArrayDeque<>();

  private SbatchDirectiveParser(String location, List<BatchDirective> directives) {
    this.location = location;
    this.directives = directives;
  }

  static List<BatchDirective> parse(ScriptText script, DirectiveReport report) {
    var directives = new ArrayList<BatchDirective>();
    List<String> lines = script.lines();
    boolean afterCommand = false;
    for (int index = 0; index < lines.size(); index++) {
      String line = lines.get(index);
      Matcher prefix = PREFIX.matcher(line);
      afterCommand |= ScriptText.isCommand(line);
      if (!prefix.lookingAt()) {
        continue;
      }
      String location = script.location(index);
      if (afterCommand) {
        report.note(location + ": Ignored, as in Slurm, since it follows the first command.");
      } else if (prefix.group().matches("#SBATCH|#SLURM")) {
        var parser = new SbatchDirectiveParser(location, directives);
        report.collect(() -> parser.readLine(line.substring(prefix.end())));
      } else {
        report.note(location + ": Ignored, as in Slurm. To make it count, start it with #SBATCH.");
      }
    }
    return directives;
  }

  private void readLine(String line) {
    if (line.length() > MAX_LINE) {
      throw refusal("The line is longer than %d characters. Split it.".formatted(MAX_LINE));
    }
    splitWords(line);
    while (!words.isEmpty()) {
      String word = words.remove();
      if (word.matches("(?i)hetjob|packjob")) {
        throw refusal("All of a job's hosts are alike. Submit each component as a job.");
      } else if (word.matches("(?s)--\\w[\\w-]{0,40}(=.*)?")) {
        longOption(word);
      } else if (word.matches("(?s)-[A-Za-z].*")) {
        shortOptions(word);
      } else {
        throw refusal(
            quote(word)
                + " is no option. Start options with a plain -, and quote values that hold blanks.");
      }
    }
  }

  /** As with getopt, a name may be cut short while it stays unambiguous. */
  private void longOption(String word) {
    String[] parts = word.split("=", 2);
    List<String> matches =
        OPTIONS.spellings().contains(parts[0])
            ? List.of(parts[0])
            : OPTIONS.spellings().stream().filter(known -> known.startsWith(parts[0])).toList();
    if (matches.size() > 1) {
      throw refusal(
          "%s may be any of %s. Write it in full.".formatted(parts[0], String.join(", ", matches)));
    }
    String option = matches.isEmpty() ? parts[0] : matches.get(0);
    add(option, parts.length == 2 ? parts[1] : nextValue(option));
  }

  /** Options without a value may share one dash, as in {@code -Hn4}. */
  private void shortOptions(String word) {
    for (int position = 1; position < word.length(); position++) {
      String option = "-" + word.charAt(position);
      String rest = word.substring(position + 1);
      if (!Character.isLetter(word.charAt(position))) {
        throw refusal(quote(word) + " is no option. Correct it.");
      }
      if (OPTIONS.needsValue(option) || !OPTIONS.spellings().contains(option)) {
        add(option, rest.isEmpty() ? nextValue(option) : rest);
        return;
      }
      add(option, "");
    }
  }

  private String nextValue(String option) {
    boolean wanted = OPTIONS.needsValue(option) || !OPTIONS.spellings().contains(option);
    return wanted && !words.isEmpty() ? words.remove() : "";
  }

  private void add(String option, String value) {
    directives.add(new BatchDirective(location, option, value));
  }

  /** A # outside quotes ends the line, even within a word. A backslash doesn't hide a blank. */
  private void splitWords(String line) {
    var word = new StringBuilder();
    char quote = 0;
    boolean escaped = false;
    for (int position = 0; position < line.length(); position++) {
      char next = line.charAt(position);
      if (quote == 0 && Character.isWhitespace(next)) {
        endWord(word);
        escaped = false;
      } else if (escaped || next == '\\') {
        word.append(escaped ? String.valueOf(next) : "");
        escaped = !escaped;
      } else if (togglesQuote(quote, next)) {
        quote = quote == 0 ? next : 0;
      } else if (quote == 0 && next == '#') {
        break;
      } else {
        word.append(next);
      }
    }
    endLine(word, quote);
  }

  private static boolean togglesQuote(char open, char next) {
    return open == 0 ? next == '"' || next == '\'' : next == open;
  }

  private void endLine(StringBuilder word, char openQuote) {
    if (openQuote != 0) {
      throw refusal("A quote is never closed. Add a %c.".formatted(openQuote));
    }
    endWord(word);
  }

  private void endWord(StringBuilder word) {
    if (!word.isEmpty()) {
      words.add(word.toString());
      word.setLength(0);
    }
  }

  private BatchScriptException refusal(String causeAndRemedy) {
    return new BatchScriptException(location + ": " + causeAndRemedy);
  }
}
