package io.nightgrid.cli.terminal;

import java.io.PrintWriter;
import java.util.regex.Pattern;
import java.util.stream.Collectors;
import java.util.stream.Stream;

/**
 * Where a verb writes. Control characters come out as escapes, so that a name from a file or a
 * cluster can't move the cursor, reorder text or pass for a line that the plugin wrote.
 */
public final class TerminalWriter {
  private static final Pattern CONTROL =
      Pattern.compile("[\\p{Cc}\\u061c\\u200e\\u200f\\u2028-\\u202e\\u2066-\\u2069\\ufffe\\uffff]");

  private static final Pattern LINE_END = Pattern.compile("\r?\n");

  private final PrintWriter writer;

  public TerminalWriter(PrintWriter writer) {
    this.writer = writer;
  }

  /** Writes exactly one line. The escapes are also valid in a quoted JSON or YAML string. */
  public void line(String text) {
    writer.println(escape(text));
  }

  /** Writes exactly one line, in color if the output is a terminal. */
  public void line(AnsiColor color, String text) {
    writer.println(paint(color, escape(text)));
  }

  /** Writes a message, which may have several lines. */
  public void message(String text) {
    message(AnsiColor.PLAIN, text);
  }

  public void warning(String text) {
    message(AnsiColor.YELLOW, "warning: " + text);
  }

  public void error(String text) {
    message(AnsiColor.RED, "error: " + text);
  }

  /** The lines after the first are indented, so that none can pass for a message of its own. */
  public void message(AnsiColor color, String text) {
    String indent = "";
    for (String line : LINE_END.splitAsStream(text.replace("\t", "    ")).toList()) {
      line(color, (indent + line).stripTrailing());
      indent = "  ";
    }
  }

  /**
   * Writes one line for each text, and is quicker about it than {@link #line} when they are many.
   */
  public void lines(Stream<String> texts) {
    write(texts.map(text -> escape(text) + "\n").collect(Collectors.joining()));
  }

  /** Whether the reader has gone, as {@code head} does. A verb that follows something then ends. */
  public boolean isClosed() {
    return writer.checkError();
  }

  public static String escape(String text) {
    return CONTROL
        .matcher(text)
        .replaceAll(found -> "\\\\u%04x".formatted((int) found.group().charAt(0)));
  }

  boolean isTty() {
    return writer instanceof TtyPrintWriter;
  }

  String paint(AnsiColor color, String safeText) {
    return writer instanceof TtyPrintWriter screen && screen.colored()
        ? color.paint(safeText)
        : safeText;
  }

  /** Writes text that this package has already escaped. */
  void write(CharSequence safeText) {
    writer.append(safeText).flush();
  }
}
