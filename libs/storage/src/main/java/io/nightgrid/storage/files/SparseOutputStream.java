package io.nightgrid.storage.files;

import java.io.IOException;
import java.io.OutputStream;
import java.io.RandomAccessFile;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.Arrays;
import org.jspecify.annotations.Nullable;

/** Writes a file with a hole wherever a whole block is zeros, so that a sparse file stays so. */
public final class SparseOutputStream extends OutputStream {
  private static final int BLOCK = 4096;
  private static final byte[] ZEROS = new byte[BLOCK];

  private final @Nullable RandomAccessFile file;
  private long size;
  private long diskBytes;

  private SparseOutputStream(@Nullable RandomAccessFile file) {
    this.file = file;
  }

  /** Creates the file, or empties it. */
  public static SparseOutputStream to(Path file) throws IOException {
    return new SparseOutputStream(
        new RandomAccessFile(Files.write(file, new byte[0]).toFile(), "rw"));
  }

  /** Returns a stream that only finds out how much room a copy would take. */
  public static SparseOutputStream counting() {
    return new SparseOutputStream(null);
  }

  public long diskBytes() {
    return diskBytes;
  }

  @Override
  public void write(int value) throws IOException {
    write(new byte[] {(byte) value}, 0, 1);
  }

  @Override
  public void write(byte[] bytes, int offset, int length) throws IOException {
    int end = offset + length;
    int dataFrom = offset;
    for (int at = offset; at < end; ) {
      int count = (int) Math.min(end - at, BLOCK - (size + at - offset) % BLOCK);
      if (Arrays.equals(bytes, at, at + count, ZEROS, 0, count)) {
        store(bytes, dataFrom, at, size + dataFrom - offset);
        dataFrom = at + count;
      }
      at += count;
    }
    store(bytes, dataFrom, end, size + dataFrom - offset);
    size += length;
  }

  private void store(byte[] bytes, int from, int to, long position) throws IOException {
    diskBytes += to - from;
    if (file != null && to > from) {
      file.seek(position);
      file.write(bytes, from, to - from);
    }
  }

  @Override
  public void close() throws IOException {
    if (file != null && file.getChannel().isOpen()) {
      try (file) {
        file.setLength(size);
      }
    }
  }
}
