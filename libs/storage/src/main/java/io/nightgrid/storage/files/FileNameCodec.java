package io.nightgrid.storage.files;

import static java.nio.charset.StandardCharsets.ISO_8859_1;
import static java.nio.charset.StandardCharsets.US_ASCII;
import static java.nio.charset.StandardCharsets.UTF_8;

import java.net.URI;
import java.net.URLDecoder;
import java.nio.ByteBuffer;
import java.nio.CharBuffer;
import java.nio.charset.CharsetDecoder;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.HexFormat;
import java.util.List;
import java.util.StringJoiner;
import java.util.function.Predicate;
import java.util.regex.Pattern;

/**
 * File names as text, for manifests, ledgers and the keys of a bucket.
 *
 * <p>A name is any bytes, and {@link Path#toString} loses those that are not UTF-8. Here each such
 * byte becomes the private-use character U+EF00 plus its value. A path's URI is Java's only way to
 * and from its bytes.
 */
public final class FileNameCodec {
  /** The most bytes that a name within a folder can have. */
  public static final int MAX_BYTES = 255;

  private static final int ESCAPE_BASE = 0xEF00;
  private static final Pattern ESCAPE = Pattern.compile("[\\x{EF80}-\\x{EFFF}]");

  private FileNameCodec() {}

  /** Returns text from which {@link #pathOf} gives back the same path. */
  public static String textOf(Path path) {
    var text = new StringJoiner("/", path.isAbsolute() ? "/" : "", "");
    path.forEach(name -> text.add(textOfName(name)));
    return text.toString();
  }

  private static String textOfName(Path name) {
    String plain = name.toString();
    boolean looksEscaped = ESCAPE.matcher(plain).find();
    if (!looksEscaped && !plain.contains("\uFFFD")) {
      return plain;
    }
    var bytes = ByteBuffer.wrap(bytesOf(name));
    var text = CharBuffer.allocate(bytes.remaining());
    CharsetDecoder decoder = (looksEscaped ? US_ASCII : UTF_8).newDecoder();
    while (decoder.decode(bytes, text, true).isError()) {
      text.put((char) (ESCAPE_BASE + Byte.toUnsignedInt(bytes.get())));
    }
    return text.flip().toString();
  }

  public static Path pathOf(String text) {
    if (!ESCAPE.matcher(text).find()) {
      return Path.of(text);
    }
    var uri = new StringBuilder(text.startsWith("/") ? "file://" : "file:///");
    for (int codePoint : text.codePoints().toArray()) {
      String character = Character.toString(codePoint);
      byte[] bytes =
          ESCAPE.matcher(character).matches()
              ? new byte[] {(byte) (codePoint - ESCAPE_BASE)}
              : character.getBytes(UTF_8);
      uri.append(codePoint == '/' ? "/" : HexFormat.of().withPrefix("%").formatHex(bytes));
    }
    Path path = Path.of(URI.create(uri.toString()));
    return text.startsWith("/") ? path : path.subpath(0, path.getNameCount());
  }

  /** Returns a path as the kernel has it, for another program to read. */
  public static byte[] bytesOf(Path path) {
    String encoded = Path.of("/").resolve(path).toUri().getRawPath().replaceFirst("(?<=.)/$", "");
    return URLDecoder.decode(
            encoded.substring(path.isAbsolute() ? 0 : 1).replace("+", "%2B"), ISO_8859_1)
        .getBytes(ISO_8859_1);
  }

  /** Returns the folders above a relative path, outermost first. */
  public static List<String> foldersAbove(String path) {
    var folders = new ArrayList<String>();
    for (int slash = path.indexOf('/'); slash >= 0; slash = path.indexOf('/', slash + 1)) {
      folders.add(path.substring(0, slash));
    }
    return folders;
  }

  /** Returns a path with a suffix, and with a number after that if it is taken. */
  public static String unusedName(String path, String suffix, Predicate<String> isTaken) {
    String candidate = withSuffix(path, suffix);
    for (int number = 2; isTaken.test(candidate); number++) {
      candidate = withSuffix(path, suffix + "." + number);
    }
    return candidate;
  }

  /** A name that leaves no room for the suffix is cut. */
  private static String withSuffix(String path, String suffix) {
    int start = path.lastIndexOf('/') + 1;
    int end = path.length();
    while ((path.substring(start, end) + suffix).getBytes(UTF_8).length > MAX_BYTES) {
      end = path.offsetByCodePoints(end, -1);
    }
    return path.substring(0, end) + suffix;
  }
}
