package io.nightgrid.cli.transfer;

import static java.nio.charset.StandardCharsets.UTF_8;
import static java.nio.file.StandardCopyOption.ATOMIC_MOVE;
import static java.nio.file.StandardOpenOption.APPEND;

import io.nightgrid.storage.files.ContentDigest;
import io.nightgrid.storage.files.FileSystemUtil;
import io.nightgrid.storage.job.JobFolderLayout;
import io.nightgrid.storage.results.PublishedResults;
import io.nightgrid.storage.results.PublishedResults.Item;
import java.io.IOException;
import java.io.InputStream;
import java.io.OutputStream;
import java.nio.file.Files;
import java.nio.file.Path;
import java.nio.file.attribute.FileTime;
import java.util.UUID;
import java.util.function.LongConsumer;

/**
 * A hidden file that grows into the copy of one revision of one result, over any number of tries.
 */
final class PartialDownload {
  private static final String PREFIX = JobFolderLayout.RESERVED_PREFIX + "part-";

  private final Item item;
  private final Path part;

  PartialDownload(Path folder, String jobUid, Item item) {
    this.item = item;
    UUID id = UUID.nameUUIDFromBytes((item.name() + "\n" + item.revision()).getBytes(UTF_8));
    this.part = folder.resolve(PREFIX + jobUid + "-" + id);
  }

  /** Removes what is left of revisions that nobody wants any more. */
  static void removeAll(Path folder, String jobUid) throws IOException {
    try (var parts = Files.newDirectoryStream(folder, PREFIX + jobUid + "-*")) {
      for (Path part : parts) {
        Files.deleteIfExists(part);
      }
    }
  }

  /** Downloads what is missing, and verifies the whole. A copy that is wrong is thrown away. */
  ContentDigest complete(PublishedResults source, LongConsumer progress) throws IOException {
    if (!Files.exists(part)) {
      item.attributes().create(part);
    }
    try (OutputStream out = Files.newOutputStream(part, APPEND)) {
      long have = Files.size(part);
      if (have < item.size()) {
        try (InputStream in = source.open(item, have)) {
          ContentDigest.copy(in, item.size() - have, out, size -> progress.accept(have + size));
        }
      }
    }
    ContentDigest digest = ContentDigest.of(part);
    if (digest.size() != item.size() || (item.digest() != null && !digest.equals(item.digest()))) {
      Files.delete(part);
      throw new IOException(
          "%s does not match the checksum with which it was published.".formatted(item.name()));
    }
    return digest;
  }

  void moveTo(Path file) throws IOException {
    FileSystemUtil.sync(Files.setLastModifiedTime(part, FileTime.from(item.modified())));
    item.attributes().applyTo(Files.move(part, file, ATOMIC_MOVE));
  }
}
