package io.nightgrid.solverinput.lammps;

import static java.nio.charset.StandardCharsets.ISO_8859_1;
import static java.nio.charset.StandardCharsets.UTF_8;

import io.nightgrid.solverinput.SourceLocation;
import java.io.IOException;
import java.nio.charset.Charset;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.regex.Matcher;
import java.util.regex.Pattern;

/** How LAMMPS splits a script into commands and words, and how to write words for it to read. */
public final class LammpsSyntax {
  /** LAMMPS reads bytes, and this charset gives each of them back unchanged. */
  public static final Charset BYTES = ISO_8859_1;

  /** Is part of every line that Nightgrid adds to a script, which tells it from the user's. */
  public static final String MARK = ".nightgrid/";

  static final String TRIPLE_QUOTE = "\"\"\"";
  private static final String BYTE_ORDER_MARK = word("\uFEFF");

  /** What {@code \s} matches. A word must end only where {@link #WORD} can't begin the next. */
  private static final String WHITE_SPACE = " \t\n\013\f\r";

  private static final String QUOTED = "\"\"\"(.*?)\"\"\"|\"([^\"]*)\"|'([^']*)'";
  private static final Pattern WORD = Pattern.compile(QUOTED + "|(\\S+)", Pattern.DOTALL);
  private static final Pattern COMMENT = Pattern.compile(QUOTED + "|(#)", Pattern.DOTALL);
  private static final Pattern NEEDS_QUOTES = Pattern.compile("^$|[\\s#$'\"]");

  private LammpsSyntax() {}

  /** Splits one file of a script into commands. */
  static List<LammpsCommand> commands(Path file) throws IOException {
    String text = Files.readString(file, BYTES).replace(BYTE_ORDER_MARK, "");
    var commands = new ArrayList<LammpsCommand>();
    var pending = new StringBuilder();
    boolean quoted = false;
    int first = 1;
    int number = 0;
    for (String line : (text + "\n").split("\n", -1)) {
      number++;
      quoted ^= line.split(TRIPLE_QUOTE, -1).length % 2 == 0;
      if (line.stripTrailing().endsWith("&")) {
        pending.append(line, 0, line.lastIndexOf('&'));
      } else if (quoted) {
        pending.append(line).append('\n');
      } else {
        add(commands, new SourceLocation(file, first), pending.append(line));
        first = number + 1;
      }
    }
    add(commands, new SourceLocation(file, first), pending);
    return commands;
  }

  private static void add(
      List<LammpsCommand> commands, SourceLocation location, StringBuilder line) {
    String text = withoutComment(line.toString());
    line.setLength(0);
    if (!text.isEmpty()) {
      commands.add(LammpsCommand.of(location, text));
    }
  }

  static String withoutComment(String line) {
    Matcher part = COMMENT.matcher(line);
    while (part.find()) {
      if (part.group(4) != null) {
        return line.substring(0, part.start()).strip();
      }
    }
    return line.strip();
  }

  /** Returns the words of a line that has no comment, without their quotes. */
  public static List<String> words(String line) {
    var words = new ArrayList<String>();
    Matcher word = WORD.matcher(line);
    int next = 0;
    while (word.find(next)) {
      int group = 1;
      while (word.group(group) == null) {
        group++;
      }
      next = group == 4 ? endOfWord(line, word.start()) : word.end();
      words.add(group == 4 ? line.substring(word.start(), next) : word.group(group));
    }
    return words;
  }

  /** A formula in $(...) becomes one number before the line is split, so it may hold spaces. */
  private static int endOfWord(String line, int start) {
    int depth = 0;
    int at = start;
    for (; at < line.length() && (depth > 0 || WHITE_SPACE.indexOf(line.charAt(at)) < 0); at++) {
      if (line.charAt(at) == '(' && (depth > 0 || line.startsWith("$(", at - 1))) {
        depth++;
      } else if (line.charAt(at) == ')' && depth > 0) {
        depth--;
      }
    }
    return at;
  }

  /** Returns a line that LAMMPS splits into these words, with no variable replaced. */
  public static String line(List<String> words) {
    return String.join(" ", words.stream().map(LammpsSyntax::quote).toList());
  }

  private static String quote(String word) {
    if (!NEEDS_QUOTES.matcher(word).find()) {
      return word;
    }
    String quote = !word.contains("\"") ? "\"" : word.contains("'") ? TRIPLE_QUOTE : "'";
    return quote + word + quote;
  }

  /** Adds the comment that marks a line as Nightgrid's, which keeps it out of the user's log. */
  public static String marked(String line) {
    return line + " # " + MARK;
  }

  public static Path path(String word) {
    return Path.of(text(word));
  }

  /** Returns what a word says, for a message. */
  public static String text(String word) {
    return new String(word.getBytes(BYTES), UTF_8);
  }

  /** Returns an argument or a file's name as LAMMPS gets it. */
  public static String word(String text) {
    return new String(text.getBytes(UTF_8), BYTES);
  }
}
