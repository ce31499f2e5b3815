package io.nightgrid.protocol.report;

import static java.nio.charset.StandardCharsets.UTF_8;

/** Fits a launcher's text into a termination message or a job's status. */
public final class MessageTruncator {
  private static final String GAP = " … ";

  private MessageTruncator() {}

  /**
   * Returns the text without control characters, in at most that many bytes of JSON. A longer text
   * loses its middle, since it begins with what happened and ends with the error or the notes.
   */
  public static String fit(String text, int maxBytes) {
    int[] characters = text.replaceAll("[\\p{Cc}&&[^\\n]]", " ").codePoints().toArray();
    int count = characters.length;
    if (fitting(characters, 0, 1, maxBytes) == count) {
      return new String(characters, 0, count);
    }
    int room = maxBytes - GAP.codePoints().map(MessageTruncator::jsonBytes).sum();
    int head = fitting(characters, 0, 1, room / 3);
    int tail = fitting(characters, count - 1, -1, room - room / 3);
    return new String(characters, 0, head) + GAP + new String(characters, count - tail, tail);
  }

  /** Counts the characters that fit, going from one index in one direction. */
  private static int fitting(int[] characters, int from, int direction, int maxBytes) {
    int bytes = 0;
    for (int count = 0; count < characters.length; count++) {
      bytes += jsonBytes(characters[from + count * direction]);
      if (bytes > maxBytes) {
        return count;
      }
    }
    return characters.length;
  }

  private static int jsonBytes(int character) {
    return "\"\\\n".indexOf(character) >= 0
        ? 2
        : Character.toString(character).getBytes(UTF_8).length;
  }
}
