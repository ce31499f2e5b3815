package io.nightgrid.agent.kubeletapi;

import java.io.BufferedInputStream;
import java.io.ByteArrayOutputStream;
import java.io.Closeable;
import java.io.IOException;
import java.io.InputStream;
import java.nio.file.Files;
import java.nio.file.NoSuchFileException;
import java.nio.file.Path;
import java.nio.file.attribute.BasicFileAttributes;
import java.util.Objects;
import java.util.Optional;
import org.jspecify.annotations.Nullable;

/**
 * Reads a log that is still being written, from its older file into its newer, and on through each
 * renaming. It holds one line in memory. The job's user can write to the file, so a line longer
 * than any of the agent's comes in pieces.
 */
final class RotatingLogReader implements Closeable {
  static final int MAX_LINE_BYTES = 64 << 10;

  private final Path newer;
  private final Path older;
  private final ByteArrayOutputStream line = new ByteArrayOutputStream();
  private InputStream in = InputStream.nullInputStream();

  /** The identity of the open file. No other file can get it while this one is open. */
  private @Nullable Object reading;

  RotatingLogReader(Path file) {
    newer = file;
    older = Path.of(file + ".1");
  }

  /** Returns the next line with its newline, or nothing if there is no whole line yet. */
  Optional<byte[]> next() throws IOException {
    while (!fill()) {
      // The successor is found first, so the last read of this file misses nothing written to it.
      Optional<Path> successor = successor();
      if (fill()) {
        break;
      }
      if (successor.isEmpty() || !open(successor.get())) {
        return Optional.empty();
      }
    }
    return Optional.of(takePartialLine());
  }

  /** Returns what has been read of an unfinished line. */
  byte[] takePartialLine() {
    byte[] bytes = line.toByteArray();
    line.reset();
    return bytes;
  }

  private boolean fill() throws IOException {
    for (int next = in.read(); next >= 0; next = in.read()) {
      line.write(next);
      if (next == '\n' || line.size() == MAX_LINE_BYTES) {
        return true;
      }
    }
    return false;
  }

  private Optional<Path> successor() throws IOException {
    Object newest = identity(newer);
    if (newest != null && newest.equals(reading)) {
      return Optional.empty();
    }
    Object old = identity(older);
    if (old != null && !old.equals(reading)) {
      return Optional.of(older);
    }
    return newest == null ? Optional.empty() : Optional.of(newer);
  }

  /** Returns false if the file was renamed meanwhile. */
  private boolean open(Path file) throws IOException {
    Object before = identity(file);
    InputStream opened;
    try {
      opened = Files.newInputStream(file);
    } catch (NoSuchFileException renamed) {
      return false;
    }
    if (!Objects.equals(before, identity(file))) {
      opened.close();
      return false;
    }
    in.close();
    in = new BufferedInputStream(opened);
    reading = before;
    return true;
  }

  private static @Nullable Object identity(Path file) throws IOException {
    try {
      return Files.readAttributes(file, BasicFileAttributes.class).fileKey();
    } catch (NoSuchFileException none) {
      return null;
    }
  }

  @Override
  public void close() throws IOException {
    in.close();
  }
}
