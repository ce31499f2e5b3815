package io.nightgrid.launcher.checkpoint;

import io.nightgrid.launcher.store.Digest;
import java.io.IOException;
import java.nio.channels.Channels;
import java.nio.channels.FileChannel;
import java.nio.file.Path;
import java.util.zip.CRC32C;

/**
 * A file's state at one moment, by which a later append can be told from a rewrite.
 *
 * @param ends the checksum of its first and last bytes, where a header or a rewrite would show
 */
record Mark(Listing.Stamp stamp, long ends) {
  private static final int END_BYTES = 4096;

  static Mark of(Path file, Listing.Stamp stamp) throws IOException {
    return new Mark(stamp, endsOf(file, stamp.size()));
  }

  /** Says whether a copy, made since, holds just what the file held at the mark. */
  boolean matches(Path file, Digest copy) throws IOException {
    return Listing.Stamp.of(file).equals(stamp)
        || (copy.size() == stamp.size()
            && endsOf(file, stamp.size()) == ends
            && Digest.of(file, stamp.size()).equals(copy));
  }

  private static long endsOf(Path file, long size) throws IOException {
    var checksum = new CRC32C();
    int count = (int) Math.min(size, END_BYTES);
    try (FileChannel channel = FileChannel.open(file)) {
      for (long offset : new long[] {0, size - count}) {
        checksum.update(Channels.newInputStream(channel.position(offset)).readNBytes(count));
      }
    }
    return checksum.getValue();
  }
}
