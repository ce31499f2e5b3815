package io.nightgrid.cli.transfer;

import static java.nio.file.LinkOption.NOFOLLOW_LINKS;
import static java.util.Comparator.comparing;

import io.nightgrid.storage.files.ContentDigest;
import io.nightgrid.storage.files.FileNameCodec;
import io.nightgrid.storage.files.PathAttributes;
import io.nightgrid.storage.files.PathAttributes.FileType;
import io.nightgrid.storage.results.PublishedResults;
import io.nightgrid.storage.results.PublishedResults.Item;
import io.nightgrid.storage.results.ResultFile;
import io.nightgrid.storage.results.ResultsLedger;
import io.nightgrid.storage.results.ResultsLedger.WrittenFile;
import java.io.IOException;
import java.io.InputStream;
import java.nio.file.AccessDeniedException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Instant;
import java.util.ArrayList;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.TreeMap;
import java.util.function.LongConsumer;
import java.util.function.Predicate;
import java.util.regex.Pattern;
import org.jspecify.annotations.Nullable;

/**
 * Copies a job's results to a local folder. A file appears under its name only whole and verified.
 * Unasked, it replaces only what it fetched from the same job and nobody has changed since.
 */
public final class ResultsDownloader {
  /** A running job may publish during the download, and a connection may break. */
  private static final int MAX_PASSES_WITHOUT_PROGRESS = 3;

  private final PublishedResults source;
  private final Path target;
  private final String jobUid;
  private final boolean overwrite;
  private final TransferListener listener;
  private final Map<String, WrittenFile> ledger = new TreeMap<>();
  private final Set<String> fetched = new HashSet<>();
  private long furthest;

  public ResultsDownloader(
      PublishedResults source,
      Path target,
      String jobUid,
      boolean overwrite,
      TransferListener listener) {
    this.source = source;
    this.target = target.toAbsolutePath().normalize();
    this.jobUid = jobUid;
    this.overwrite = overwrite;
    this.listener = listener;
  }

  /** Fetches what is missing or outdated. After a failure, another call goes on where it broke. */
  public Summary fetch() throws IOException {
    ResultsLedger.read(target).files().forEach(file -> ledger.put(file.name(), file));
    for (int passesWithoutProgress = 0; ; ) {
      long before = furthest;
      try {
        return fetchOnce();
      } catch (IOException e) {
        if (furthest == before && ++passesWithoutProgress == MAX_PASSES_WITHOUT_PROGRESS) {
          throw e;
        }
      }
    }
  }

  private Summary fetchOnce() throws IOException {
    List<Item> items =
        source.list().stream().filter(this::hasValidName).sorted(comparing(Item::name)).toList();
    if (items.isEmpty()) {
      return new Summary(0, 0, List.of());
    }
    Files.createDirectories(target);
    long total = items.stream().mapToLong(Item::size).sum();
    long done = 0;
    var kept = new ArrayList<String>();
    AccessDeniedException denied = null;
    try {
      for (Item item : items) {
        long before = done;
        try {
          if (!fetchItem(item, size -> report(before + size, total))) {
            kept.add(item.name());
          }
        } catch (AccessDeniedException e) {
          // A colleague gets the results that are not private, and is then told of the rest.
          denied = e;
        }
        done += item.size();
        report(done, total);
      }
    } finally {
      ResultsLedger.of(null, List.copyOf(ledger.values())).writeTo(target);
    }
    PartialDownload.removeAll(target, jobUid);
    if (denied != null) {
      throw denied;
    }
    Predicate<Item> isFolder = item -> item.attributes().type() == FileType.FOLDER;
    long files =
        items.stream().filter(item -> !isFolder.test(item) || kept.contains(item.name())).count();
    return new Summary((int) files, fetched.size(), kept);
  }

  private void report(long done, long total) {
    furthest = Math.max(furthest, done);
    listener.onProgress(done, total);
  }

  /** A key in a bucket may hold what no path can, or lead out of the folder. */
  private boolean hasValidName(Item item) {
    boolean fits = !Pattern.compile("//|/\\.\\.?/|\\x00").matcher("/" + item.name() + "/").find();
    if (!fits) {
      listener.onWarning("Left out, because no file can have its name: " + item.name());
    }
    return fits;
  }

  /** Returns false if a file of the user's is in the way. */
  private boolean fetchItem(Item item, LongConsumer progress) throws IOException {
    for (String above : FileNameCodec.foldersAbove(item.name())) {
      if (!fetchFolder(above, PathAttributes.folder(0))) {
        return false;
      }
    }
    return switch (item.attributes().type()) {
      case FOLDER -> fetchFolder(item.name(), item.attributes());
      case LINK -> fetchLink(item, pathOf(item.name()));
      case FILE -> fetchFile(item, pathOf(item.name()), progress);
    };
  }

  /** A link won't do for a folder: a result could then be written anywhere through it. */
  private boolean fetchFolder(String name, PathAttributes attributes) throws IOException {
    Path folder = pathOf(name);
    if (!Files.isDirectory(folder, NOFOLLOW_LINKS)) {
      if (!mayWrite(name)) {
        return false;
      }
      Files.deleteIfExists(folder);
      attributes.create(folder);
    }
    return true;
  }

  private boolean fetchLink(Item item, Path link) throws IOException {
    if (Files.isSymbolicLink(link) && PathAttributes.of(link).equals(item.attributes())) {
      return true;
    }
    if (!mayWrite(item.name())) {
      return false;
    }
    Files.deleteIfExists(link);
    item.attributes().create(link);
    var result = ResultFile.withoutContent(item.name(), item.attributes());
    ledger.put(item.name(), WrittenFile.of(result, jobUid, item.modified()));
    fetched.add(item.name());
    return true;
  }

  private boolean fetchFile(Item item, Path file, LongConsumer progress) throws IOException {
    if (isUpToDate(item, file)) {
      WrittenFile own = ownCopyOf(item.name());
      if (own != null && !own.attributes().equals(item.attributes())) {
        item.attributes().applyTo(file);
        record(item, file, own.digest());
      }
      return true;
    }
    if (!mayWrite(item.name())) {
      return false;
    }
    var copy = new PartialDownload(target, jobUid, item);
    ContentDigest digest = copy.complete(source, progress);
    // The download may have taken an hour, and the user may have saved a file meanwhile.
    if (!mayWrite(item.name())) {
      return false;
    }
    copy.moveTo(file);
    record(item, file, digest);
    fetched.add(item.name());
    return true;
  }

  private boolean isUpToDate(Item item, Path file) throws IOException {
    if (!Files.isRegularFile(file, NOFOLLOW_LINKS) || Files.size(file) != item.size()) {
      return false;
    }
    WrittenFile own = ownCopyOf(item.name());
    ContentDigest local = own == null ? ContentDigest.of(file) : own.digest();
    if (!local.equals(digestOf(item))) {
      return false;
    }
    // A fetch that was killed has left files that it had no time to record.
    if (own == null && isDatedLike(item, file)) {
      record(item, file, local);
    }
    return true;
  }

  private static boolean isDatedLike(Item item, Path file) throws IOException {
    return Files.getLastModifiedTime(file).toMillis() == item.modified().toEpochMilli();
  }

  private ContentDigest digestOf(Item item) throws IOException {
    ContentDigest known = item.digest();
    if (known != null) {
      return known;
    }
    try (InputStream in = source.open(item, 0)) {
      return ContentDigest.of(in);
    }
  }

  private boolean mayWrite(String name) throws IOException {
    Path file = pathOf(name);
    return !Files.exists(file, NOFOLLOW_LINKS)
        || ownCopyOf(name) != null
        || (overwrite && !Files.isDirectory(file, NOFOLLOW_LINKS));
  }

  private @Nullable WrittenFile ownCopyOf(String name) throws IOException {
    WrittenFile file = ledger.get(name);
    return file != null && file.jobUid().equals(jobUid) && file.isIntactIn(target) ? file : null;
  }

  private void record(Item item, Path file, ContentDigest digest) throws IOException {
    Instant modified = Files.getLastModifiedTime(file).toInstant();
    ledger.put(item.name(), WrittenFile.ofCopy(item, jobUid, digest, modified));
  }

  private Path pathOf(String name) {
    return target.resolve(FileNameCodec.pathOf(name));
  }

  /**
   * What a fetch came to.
   *
   * @param files how many files and links there are
   * @param fetched how many of them had to be copied
   * @param kept the results that were not copied, because a file of the user's has their name
   */
  public record Summary(int files, int fetched, List<String> kept) {}
}
