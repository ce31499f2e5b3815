package io.nightgrid.storage.files;

import java.io.IOException;
import java.nio.ByteBuffer;
import java.nio.channels.FileChannel;
import java.nio.channels.WritableByteChannel;

/**
 * Writes a new file, and leaves a hole where a whole write is zeros. Finer holes would break a dump
 * into many small writes to the file server.
 */
public record SparseFileChannel(FileChannel file) implements WritableByteChannel {
  private static final ByteBuffer ZEROS = ByteBuffer.allocate(1 << 20).asReadOnlyBuffer();

  @Override
  public int write(ByteBuffer bytes) throws IOException {
    int count = bytes.remaining();
    if (count == ZEROS.capacity() && bytes.equals(ZEROS)) {
      // The last byte is written, so that the file has its length if nothing follows.
      file.position(file.position() + count - 1);
      return count - 1 + file.write(bytes.position(bytes.limit() - 1));
    }
    return file.write(bytes);
  }

  @Override
  public boolean isOpen() {
    return file.isOpen();
  }

  @Override
  public void close() throws IOException {
    file.close();
  }
}
