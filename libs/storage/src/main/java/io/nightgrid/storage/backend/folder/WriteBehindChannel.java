package io.nightgrid.storage.backend.folder;

import io.nightgrid.common.DaemonThreads;
import io.nightgrid.storage.files.SparseFileChannel;
import java.io.IOException;
import java.nio.ByteBuffer;
import java.nio.channels.FileChannel;
import java.nio.channels.WritableByteChannel;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.CompletionException;

/**
 * A file that is synced while it is still being written. The disk or the network then works during
 * the copy, not after it, and a large dump never fills the host's memory with unwritten pages.
 */
final class WriteBehindChannel implements WritableByteChannel {
  private static final long STRIDE_BYTES = 64 << 20;

  private final FileChannel file;
  private CompletableFuture<?> syncing = CompletableFuture.completedFuture(true);
  private long unsynced;

  WriteBehindChannel(FileChannel file) {
    this.file = file;
  }

  @Override
  public int write(ByteBuffer bytes) throws IOException {
    int count = new SparseFileChannel(file).write(bytes);
    unsynced += count;
    if (unsynced >= STRIDE_BYTES) {
      awaitSync();
      unsynced = 0;
      syncing =
          DaemonThreads.call(
              "sync",
              () -> {
                file.force(false);
                return true;
              });
    }
    return count;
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

  @Override
  public boolean isOpen() {
    return file.isOpen();
  }

  @Override
  public void close() throws IOException {
    file.close();
  }
}
