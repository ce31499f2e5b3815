package io.nightgrid.launcher.task;

import static java.nio.charset.StandardCharsets.ISO_8859_1;
import static java.nio.charset.StandardCharsets.UTF_8;

import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.Map;
import java.util.TreeMap;

/** Strings with one character for each byte. A script's words and variables need not be UTF-8. */
public final class ByteText {
  private ByteText() {}

  public static String of(Object text) {
    return new String(text.toString().getBytes(UTF_8), ISO_8859_1);
  }

  public static Map<String, String> ofAll(Map<String, String> variables) {
    var bytes = new TreeMap<String, String>();
    variables.forEach((name, value) -> bytes.put(of(name), of(value)));
    return bytes;
  }

  public static String decode(String bytes) {
    return new String(bytes.getBytes(ISO_8859_1), UTF_8);
  }

  public static String read(Path file) throws IOException {
    return Files.readString(file, ISO_8859_1);
  }

  public static Path write(Path file, String bytes) throws IOException {
    return Files.writeString(file, bytes, ISO_8859_1);
  }
}
