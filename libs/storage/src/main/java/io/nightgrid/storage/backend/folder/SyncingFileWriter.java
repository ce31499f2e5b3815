package io.nightgrid.storage.backend.folder;

import io.nightgrid.common.DaemonThreads;
import io.nightgrid.storage.files.FileRange;
import java.io.IOException;
import java.io.OutputStream;
import java.nio.ByteBuffer;
import java.nio.channels.FileChannel;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.CompletionException;

/**
 * A file that is synced while it is still being written. The disk or the network then works during
 * the copy, not after it, and a large dump never fills the host's memory with unwritten pages.
 */
final class SyncingFileWriter extends OutputStream implements FileRange.BlockWriter {
  private static final long BYTES_PER_SYNC = 64 << 20;
  private static final int MIN_HOLE_BYTES = 128 << 10;
  private static final ByteBuffer ZEROS = ByteBuffer.allocate(1 << 20).asReadOnlyBuffer();

  private final FileChannel file;
  private CompletableFuture<?> syncing = CompletableFuture.completedFuture(true);
  private long unsynced;

  SyncingFileWriter(FileChannel file) {
    this.file = file;
  }

  @Override
  public void write(int value) throws IOException {
    write(new byte[] {(byte) value}, 0, 1);
  }

  @Override
  public void write(byte[] bytes, int offset, int length) throws IOException {
    write(ByteBuffer.wrap(bytes, offset, length));
  }

  @Override
  public void write(ByteBuffer block) throws IOException {
    unsynced += block.remaining();
    writeSparse(block);
    if (unsynced >= BYTES_PER_SYNC) {
      awaitSync();
      unsynced = 0;
      syncing = DaemonThreads.call("sync", this::syncContent);
    }
  }

  /**
   * Leaves a hole where a whole block is zeros. Finer holes would break a dump into many small
   * writes to the file server.
   */
  private void writeSparse(ByteBuffer block) throws IOException {
    int size = block.remaining();
    if (size >= MIN_HOLE_BYTES && size <= ZEROS.capacity() && block.equals(ZEROS.slice(0, size))) {
      // The last byte is written, so that the file has its length if nothing follows.
      file.position(file.position() + block.remaining() - 1);
      block.position(block.limit() - 1);
    }
    while (block.hasRemaining()) {
      file.write(block);
    }
  }

  private boolean syncContent() throws IOException {
    file.force(false);
    return true;
  }

  /** Waits until all that was written is durable. */
  void sync() throws IOException {
    awaitSync();
    file.force(true);
  }

  /** The kernel reports a failed write only once, so no sync's result may be ignored. */
  private void awaitSync() throws IOException {
    try {
      syncing.join();
    } catch (CompletionException e) {
      throw e.getCause() instanceof IOException cause ? cause : new IOException(e);
    }
  }
}
