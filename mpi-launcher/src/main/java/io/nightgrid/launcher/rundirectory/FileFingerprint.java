package io.nightgrid.launcher.rundirectory;

import io.nightgrid.storage.files.ContentDigest;
import java.io.IOException;
import java.nio.channels.Channels;
import java.nio.channels.FileChannel;
import java.nio.file.Path;
import java.util.zip.CRC32C;

/**
 * A file's state at one moment, by which a later append can be told from a rewrite.
 *
 * @param endsChecksum the checksum of its first and last bytes, where a header or a rewrite would
 *     show
 */
record FileFingerprint(RunDirectoryListing.FileStamp stamp, long endsChecksum) {
  private static final int END_BYTES = 4096;

  static FileFingerprint of(Path file, RunDirectoryListing.FileStamp stamp) throws IOException {
    return new FileFingerprint(stamp, endsOf(file, stamp.size()));
  }

  /** Says whether a copy, made since, holds just what the file held at this moment. */
  boolean matches(Path file, ContentDigest copy) throws IOException {
    return RunDirectoryListing.FileStamp.of(file).equals(stamp)
        || (copy.size() == stamp.size()
            && endsOf(file, stamp.size()) == endsChecksum
            && ContentDigest.of(file, stamp.size()).equals(copy));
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
