package io.nightgrid.storage.results;

import static java.util.stream.Collectors.toMap;

import io.nightgrid.protocol.wire.VersionedJson;
import io.nightgrid.protocol.wire.WireFormatException;
import io.nightgrid.storage.files.ContentDigest;
import io.nightgrid.storage.results.PublishedResults.Item;
import io.nightgrid.storage.store.JobStore;
import java.io.IOException;
import java.io.InputStream;
import java.io.OutputStream;
import java.util.Map;
import java.util.Optional;

/**
 * Lists the files of a finished job's last dump whose only copy is among its results.
 *
 * @param files by their keys in the store
 */
public record PublishedCopyIndex(int version, Map<String, Copy> files) {
  private static final int VERSION = 1;
  private static final String KEY = "published.json";

  public PublishedCopyIndex {
    files = Map.copyOf(files);
  }

  /** Returns the store's list, which is empty if it has none. */
  public static PublishedCopyIndex of(JobStore store) throws IOException {
    Optional<String> text = store.read(KEY);
    try {
      return text.isEmpty()
          ? new PublishedCopyIndex(VERSION, Map.of())
          : VersionedJson.read(text.get(), PublishedCopyIndex.class, VERSION);
    } catch (WireFormatException e) {
      throw new IOException("The store's %s can't be read. %s".formatted(KEY, e.getMessage()), e);
    }
  }

  /** Stores the list, unless there is one already. */
  public static void record(JobStore store, Map<String, Copy> files) throws IOException {
    store.createIfAbsent(KEY, VersionedJson.write(new PublishedCopyIndex(VERSION, files)) + "\n");
  }

  /** Returns the name of a result that is gone, or no longer holds what the store did. */
  public Optional<String> firstMissingFrom(PublishedResults results) throws IOException {
    Map<String, Item> items = itemsOf(results);
    for (Copy copy : files.values()) {
      Item item = items.get(copy.name());
      // A result has a digest only while it is as it was published.
      if (item == null || (item.digest() == null && !copy.isPartOf(item, results))) {
        return Optional.of(copy.name());
      }
    }
    return Optional.empty();
  }

  Map<String, Item> itemsOf(PublishedResults results) throws IOException {
    if (files.isEmpty()) {
      return Map.of();
    }
    return results.list().stream().collect(toMap(Item::name, item -> item, (a, b) -> a));
  }

  /**
   * A stored object that is a result, or a stretch of one.
   *
   * @param name the result's
   * @param digest the stored object's
   * @param offset where it begins in the result
   */
  public record Copy(String name, ContentDigest digest, long offset) {
    /** Reads the result, and says whether it holds the stored object. */
    public boolean isPartOf(Item item, PublishedResults results) throws IOException {
      return item.size() >= offset + digest.size()
          && read(item, results, OutputStream.nullOutputStream()).equals(digest);
    }

    ContentDigest read(Item item, PublishedResults results, OutputStream target)
        throws IOException {
      try (InputStream in = results.open(item, offset)) {
        return ContentDigest.copy(in, digest.size(), target);
      }
    }
  }
}
