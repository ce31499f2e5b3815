package io.nightgrid.solverinput.lsdyna.problem;

import static java.nio.charset.StandardCharsets.US_ASCII;

import java.io.IOException;
import java.io.InputStream;
import java.io.PushbackInputStream;
import java.nio.file.Files;
import java.nio.file.Path;
import java.nio.file.attribute.BasicFileAttributes;
import java.util.Arrays;

/** Opens users' files, and refuses those in which no card could be seen. */
public final class PlainTextFileOpener {
  /** UTF-16 text, archives and compressed files all have a zero byte this early. */
  private static final int OPENING_BYTES = 16;

  private static final byte[] GIT_LFS_POINTER = "version https://".getBytes(US_ASCII);

  private PlainTextFileOpener() {}

  public static InputStream open(Path file) throws IOException {
    // Opening a named pipe would block.
    if (!Files.readAttributes(file, BasicFileAttributes.class).isRegularFile()) {
      throw new NotPlainTextException("is a folder or a special file", "Name a regular file.");
    }
    var in = new PushbackInputStream(Files.newInputStream(file), OPENING_BYTES);
    try {
      byte[] opening = in.readNBytes(OPENING_BYTES);
      for (byte b : opening) {
        if (b == 0) {
          throw new NotPlainTextException(
              "is not plain text: it may be compressed, or saved as UTF-16",
              "Unpack it, or save it as UTF-8 or ASCII.");
        }
      }
      if (Arrays.equals(opening, GIT_LFS_POINTER)) {
        throw new NotPlainTextException(
            "has no keyword: it is a Git LFS pointer, and not the file itself",
            "Fetch the file with git lfs pull.");
      }
      in.unread(opening);
      return in;
    } catch (IOException e) {
      in.close();
      throw e;
    }
  }

  /** The file is there, but is the wrong sort of file. */
  static final class NotPlainTextException extends IOException {
    final String remedy;

    NotPlainTextException(String predicate, String remedy) {
      super(predicate);
      this.remedy = remedy;
    }
  }
}
