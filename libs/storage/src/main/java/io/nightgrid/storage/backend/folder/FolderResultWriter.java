package io.nightgrid.storage.backend.folder;

import static java.nio.file.LinkOption.NOFOLLOW_LINKS;
import static java.nio.file.StandardOpenOption.WRITE;

import io.nightgrid.storage.files.PathAttributes.FileType;
import io.nightgrid.storage.results.ResultContentSource;
import io.nightgrid.storage.results.ResultFile;
import io.nightgrid.storage.results.ResultsLedger.WrittenFile;
import io.nightgrid.storage.store.StoredPiece;
import java.io.IOException;
import java.nio.channels.FileChannel;
import java.nio.file.FileSystemException;
import java.nio.file.Files;
import java.nio.file.Path;

/**
 * Writes the content of results on a shared file system, with as few bytes as it can.
 *
 * <p>While a job can resume, a result never shares its file with a checkpoint. An edit by the user,
 * or a write by an attempt that wakes from a freeze, would otherwise ruin both.
 *
 * @param attempt the one that publishes
 */
record FolderResultWriter(ResultContentSource source, Path storeRoot, int attempt) {
  /** Makes a whole result under a new name. */
  void create(ResultFile result, Path draft) throws IOException {
    if (!tryToLink(result, draft)) {
      result.attributes().create(draft);
      if (result.attributes().type() != FileType.FILE) {
        return;
      }
      try (FileChannel file = FileChannel.open(draft, WRITE)) {
        write(result, 0, file);
      }
    }
    result.attributes().applyTo(draft);
  }

  /** Says whether a published file lacks only the result's end, and has no other name. */
  boolean canAppend(WrittenFile published, ResultFile result, Path path) throws IOException {
    return result.continues(published.digest()) && Files.isWritable(path) && hasOneName(path);
  }

  /** Appends the result's new bytes. If that fails, the file has its old content. */
  void append(WrittenFile published, ResultFile result, Path path) throws IOException {
    long size = published.digest().size();
    try (FileChannel file = FileChannel.open(path, WRITE, NOFOLLOW_LINKS)) {
      try {
        write(result, size, file);
      } catch (IOException e) {
        file.truncate(size);
        throw e;
      }
    }
    result.attributes().applyTo(path);
  }

  /** Says whether the file holds the start of the draft, as it does after an interrupted append. */
  static boolean isPartialCopy(Path file, Path draft) throws IOException {
    if (!Files.isRegularFile(file, NOFOLLOW_LINKS)
        || !Files.isRegularFile(draft, NOFOLLOW_LINKS)
        || !Files.isReadable(file)
        || Files.size(file) < StoredPiece.MIN_BYTES) {
      return false;
    }
    long firstDifference = Files.mismatch(file, draft);
    return firstDifference < 0 || firstDifference == Files.size(file);
  }

  private void write(ResultFile result, long from, FileChannel file) throws IOException {
    var out = new SyncingFileWriter(file.position(from));
    source.copy(result, from, out);
    // On NFS the time of modification is final only once the server has every byte.
    out.sync();
  }

  /** A file of an earlier attempt is copied, because only a copy shows that it is still sound. */
  private boolean tryToLink(ResultFile result, Path draft) throws IOException {
    if (!source.jobIsOver()
        || result.pieces().size() != 1
        || result.digest().size() < StoredPiece.MIN_BYTES
        || result.commit().attempt() != attempt) {
      return false;
    }
    Path stored = storeRoot.resolve(result.pieces().get(0).key());
    if (Files.size(stored) != result.digest().size()
        || !hasOneName(stored)
        || !groupOf(stored).equals(groupOfNewFile(draft))) {
      return false;
    }
    try {
      Files.createLink(draft, stored);
      return true;
    } catch (FileSystemException onAnotherFileSystem) {
      return false;
    }
  }

  private static boolean hasOneName(Path file) throws IOException {
    return Files.getAttribute(file, "unix:nlink", NOFOLLOW_LINKS).equals(1);
  }

  private static Object groupOfNewFile(Path path) throws IOException {
    Object group = groupOf(Files.createFile(path));
    Files.delete(path);
    return group;
  }

  private static Object groupOf(Path file) throws IOException {
    return Files.getAttribute(file, "unix:gid");
  }
}
