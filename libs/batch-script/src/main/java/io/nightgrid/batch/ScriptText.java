package io.nightgrid.batch;

import static java.nio.charset.StandardCharsets.ISO_8859_1;
import static java.nio.charset.StandardCharsets.UTF_8;

import java.util.List;
import java.util.regex.Pattern;

/**
 * A script's content. Its bytes are kept as they are, in whatever encoding, except for what an
 * editor adds and no shell can run: a byte order mark, blank lines at the top, and the line ends of
 * another system.
 */
public final class ScriptText {
  public static final int MAX_BYTES = 1 << 20;

  private static final String BYTE_ORDER_MARK = new String("\uFEFF".getBytes(UTF_8), ISO_8859_1);

  /** A carriage return elsewhere may be data, as in a here-document. */
  private static final Pattern FOREIGN_LINE_END =
      Pattern.compile("\\A[^\r\n]*+\r|(?md)^#(?:BSUB|SBATCH)[^\r\n]*+\r");

  private final String name;

  /** One character for each byte. */
  private final String content;

  /** Checks and cleans a script. Its name is for messages. */
  public ScriptText(String name, byte[] bytes) {
    if (bytes.length > MAX_BYTES) {
      throw new BatchScriptException(
          name + " is larger than the limit of 1 MiB. Move its data into a file that it reads.");
    }
    String raw = new String(bytes, ISO_8859_1);
    if (raw.indexOf(0) >= 0) {
      throw new BatchScriptException(
          name + " holds NUL bytes, as text in UTF-16 does. Save it as plain text in UTF-8.");
    }
    String text = raw.startsWith(BYTE_ORDER_MARK) ? raw.substring(BYTE_ORDER_MARK.length()) : raw;
    if (text.indexOf('\n') < 0) {
      text = text.replace('\r', '\n');
    }
    this.name = name;
    this.content =
        FOREIGN_LINE_END.matcher(text).find() ? text.replaceAll("(?<!\r)\r++\n", "\n") : text;
  }

  public String name() {
    return name;
  }

  /** Returns what the shell is to run. */
  public byte[] bytes() {
    return content.replaceFirst("\\A[ \t\n]++", "").getBytes(ISO_8859_1);
  }

  /** Returns the file's lines. A byte that is not UTF-8 appears as U+FFFD. */
  public List<String> lines() {
    return List.of(new String(content.getBytes(ISO_8859_1), UTF_8).split("\n", -1));
  }

  /** Returns a place for messages, such as {@code job.lsf:3}, given an index into the lines. */
  public String location(int index) {
    return name + ":" + (index + 1);
  }

  /** Says whether a line is neither blank nor a comment. */
  public static boolean isCommand(String line) {
    return !line.isBlank() && !line.stripLeading().startsWith("#");
  }
}
