package io.nightgrid.launcher.process;

import static java.nio.charset.StandardCharsets.UTF_8;

import java.io.ByteArrayOutputStream;
import java.util.function.Consumer;

/** Splits a stream of bytes into lines in constant memory, by cutting very long lines short. */
public final class LineSplitter {
  private static final int MAX_LINE_BYTES = 4096;

  private final ByteArrayOutputStream line = new ByteArrayOutputStream();
  private final Consumer<String> onLine;

  public LineSplitter(Consumer<String> onLine) {
    this.onLine = onLine;
  }

  public void add(byte[] bytes, int count) {
    for (int i = 0; i < count; i++) {
      if (bytes[i] == '\n') {
        endLine();
      } else if (line.size() < MAX_LINE_BYTES) {
        line.write(bytes[i]);
      }
    }
  }

  /** Passes on the last line, although no line break has ended it. */
  public void endLine() {
    onLine.accept(line.toString(UTF_8));
    line.reset();
  }
}
