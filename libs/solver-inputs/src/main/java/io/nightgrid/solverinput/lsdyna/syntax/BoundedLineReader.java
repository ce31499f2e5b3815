package io.nightgrid.solverinput.lsdyna.syntax;

import static java.nio.charset.StandardCharsets.UTF_8;

import java.io.IOException;
import java.io.InputStream;

/**
 * Steps through the lines of a stream in constant memory, however long they are.
 *
 * <p>Nearly all of a deck is mesh data that nobody asks for, so a line becomes a string only on
 * request. Lines end at LF, CRLF or CR. The caller closes the stream.
 */
public final class BoundedLineReader {
  private static final char BYTE_ORDER_MARK = '\uFEFF';

  private final InputStream in;
  private final int maxLineBytes;
  private final byte[] buffer;
  private int start;
  private int end;
  private int position;
  private int filled;
  private long number;
  private boolean truncated;
  private boolean afterCarriageReturn;

  public BoundedLineReader(InputStream in, int maxLineBytes) {
    this.in = in;
    this.maxLineBytes = maxLineBytes;
    this.buffer = new byte[maxLineBytes + 64 * 1024];
  }

  /** Moves to the next line, and returns false if there is none. */
  public boolean next() throws IOException {
    start = position;
    truncated = false;
    if (afterCarriageReturn && (position < filled || refill()) && buffer[position] == '\n') {
      start = ++position;
    }
    boolean ended = findLineEnd();
    if (!ended && position == start) {
      return false;
    }
    truncated |= position - start > maxLineBytes;
    end = Math.min(position, start + maxLineBytes);
    afterCarriageReturn = ended && buffer[position++] == '\r';
    number++;
    return true;
  }

  /** Returns the line's number, from 1. */
  public long number() {
    return number;
  }

  public boolean isTruncated() {
    return truncated;
  }

  /** Returns the line's first byte that is visible ASCII, or a space if it has none. */
  public char firstVisible() {
    for (int i = start; i < end; i++) {
      if (buffer[i] > ' ') {
        return (char) buffer[i];
      }
    }
    return ' ';
  }

  /** Returns the line. Any line may carry a byte-order mark, since people concatenate files. */
  public String text() {
    String text = new String(buffer, start, end - start, UTF_8);
    return !text.isEmpty() && text.charAt(0) == BYTE_ORDER_MARK ? text.substring(1) : text;
  }

  private boolean findLineEnd() throws IOException {
    do {
      byte[] bytes = buffer;
      int limit = filled;
      for (int i = position; i < limit; i++) {
        byte b = bytes[i];
        if (b <= '\r' && (b == '\n' || b == '\r')) {
          position = i;
          return true;
        }
      }
      position = limit;
    } while (refill());
    return false;
  }

  /** Moves what is kept of the unfinished line to the front, and reads on behind it. */
  private boolean refill() throws IOException {
    int kept = Math.min(filled - start, maxLineBytes);
    truncated |= filled - start > kept;
    System.arraycopy(buffer, start, buffer, 0, kept);
    int read = in.read(buffer, kept, buffer.length - kept);
    start = 0;
    position = kept;
    filled = kept + Math.max(read, 0);
    return read > 0;
  }
}
