package io.nightgrid.batch;

import static java.nio.charset.StandardCharsets.UTF_8;

import java.io.IOException;
import java.io.InputStream;
import java.nio.ByteBuffer;
import java.nio.charset.CharacterCodingException;
import java.nio.file.AccessDeniedException;
import java.nio.file.Files;
import java.nio.file.NoSuchFileException;
import java.nio.file.Path;

/** Reads small text files that users supply, and quotes their values safely in messages. */
public final class UntrustedText {
  private static final int SHOWN_CHARS = 80;

  private UntrustedText() {}

  /** Returns a file's text without a byte order mark, and with plain line ends. */
  public static String readFile(Path file, int maxBytes) {
    try (InputStream in = Files.newInputStream(file)) {
      byte[] bytes = in.readNBytes(maxBytes + 1);
      if (bytes.length > maxBytes) {
        throw new BatchScriptException(
            "%s is larger than the limit of %d KiB. Shorten it.".formatted(file, maxBytes / 1024));
      }
      String text = UTF_8.newDecoder().decode(ByteBuffer.wrap(bytes)).toString();
      if (text.contains("\0")) {
        throw new CharacterCodingException();
      }
      return text.replaceFirst("^\uFEFF", "").replaceAll("\r+\n|\r", "\n");
    } catch (CharacterCodingException e) {
      throw new BatchScriptException(file + " is not text in UTF-8. Save it as that.", e);
    } catch (IOException e) {
      throw unreadable(file, e);
    }
  }

  public static BatchScriptException unreadable(Path file, IOException e) {
    return new BatchScriptException(
        "%s can't be read: %s. Check its name and permissions.".formatted(file, describe(e)), e);
  }

  /** Says what went wrong. The commonest exceptions carry a path and no reason. */
  public static String describe(IOException e) {
    if (e instanceof NoSuchFileException) {
      return "no such file or folder";
    }
    return e instanceof AccessDeniedException
        ? "permission denied"
        : String.valueOf(e.getMessage());
  }

  /** Quotes a value for a message: short, on one line, and harmless to a terminal. */
  public static String quote(String value) {
    String start = value.length() > SHOWN_CHARS ? value.substring(0, SHOWN_CHARS) + "..." : value;
    return '"' + start.replaceAll("[\\p{C}\\p{Zl}\\p{Zp}]", "?") + '"';
  }
}
