package io.nightgrid.launcher.dialect.lsdyna.dump;

import static java.nio.file.StandardCopyOption.COPY_ATTRIBUTES;
import static java.nio.file.StandardCopyOption.REPLACE_EXISTING;

import java.io.IOException;
import java.io.InputStream;
import java.io.RandomAccessFile;
import java.nio.file.Files;
import java.nio.file.Path;
import java.nio.file.attribute.FileTime;
import java.time.Instant;
import java.util.Arrays;

/** A growing file's length and last bytes at one moment, from which that state can be rebuilt. */
final class FileTailFingerprint {
  private static final int TAIL_BYTES = 16 * 1024;

  private final long size;
  private final byte[] tail;
  private final FileTime modified;

  private FileTailFingerprint(long size, byte[] tail, FileTime modified) {
    this.size = size;
    this.tail = tail;
    this.modified = modified;
  }

  /** The time is read last, so that it shows a write that came in between. */
  static FileTailFingerprint of(Path file) throws IOException {
    long size = Files.size(file);
    return new FileTailFingerprint(size, tailOf(file, size), Files.getLastModifiedTime(file));
  }

  private static byte[] tailOf(Path file, long size) throws IOException {
    int length = (int) Math.min(size, TAIL_BYTES);
    try (InputStream in = Files.newInputStream(file)) {
      return in.skip(size - length) == size - length ? in.readNBytes(length) : new byte[0];
    }
  }

  long size() {
    return size;
  }

  Instant modified() {
    return modified.toInstant();
  }

  boolean isUnchanged(Path file) throws IOException {
    return Files.size(file) == size && Files.getLastModifiedTime(file).equals(modified);
  }

  boolean isPrefixOf(Path file) throws IOException {
    return Arrays.equals(tailOf(file, size), tail);
  }

  /** Makes a copy of the file that ends as the file did. */
  Path copyUpTo(Path file, Path copy) throws IOException {
    Files.copy(file, copy, REPLACE_EXISTING, COPY_ATTRIBUTES);
    try (var out = new RandomAccessFile(copy.toFile(), "rw")) {
      out.setLength(size - tail.length);
      out.seek(size - tail.length);
      out.write(tail);
    }
    return Files.setLastModifiedTime(copy, modified);
  }
}
