package io.nightgrid.launcher.store;

import static java.util.stream.Collectors.toMap;

import io.nightgrid.protocol.wire.VersionedJson;
import io.nightgrid.protocol.wire.WireFormatException;
import java.io.IOException;
import java.io.InputStream;
import java.io.OutputStream;
import java.util.Map;
import java.util.Optional;

/**
 * The list of those files of a finished job's last dump that are kept among its results alone.
 *
 * @param files by their keys in the store
 */
public record PublishedCopies(int version, Map<String, Copy> files) {
  private static final int VERSION = 1;
  private static final String KEY = "published.json";

  public PublishedCopies {
    files = Map.copyOf(files);
  }

  /** Returns the store's list, which is empty if it has none. */
  public static PublishedCopies of(Store store) throws IOException {
    Optional<String> text = store.read(KEY);
    try {
      return text.isEmpty()
          ? new PublishedCopies(VERSION, Map.of())
          : VersionedJson.read(text.get(), PublishedCopies.class, VERSION);
    } catch (WireFormatException e) {
      throw new IOException("The store's %s can't be read. %s".formatted(KEY, e.getMessage()), e);
    }
  }

  /** Stores the list, unless there is one already. */
  public static void record(Store store, Map<String, Copy> files) throws IOException {
    store.createIfAbsent(KEY, VersionedJson.write(new PublishedCopies(VERSION, files)) + "\n");
  }

  /** Returns the name of a result that is gone, or no longer begins as its stored file did. */
  public Optional<String> firstMissingFrom(Published results) throws IOException {
    Map<String, Published.Item> items = itemsOf(results);
    for (Copy copy : files.values()) {
      Published.Item item = items.get(copy.name());
      // A result has a digest only while it is as it was published.
      if (item == null || (item.digest() == null && !copy.begins(item, results))) {
        return Optional.of(copy.name());
      }
    }
    return Optional.empty();
  }

  Map<String, Published.Item> itemsOf(Published results) throws IOException {
    if (files.isEmpty()) {
      return Map.of();
    }
    return results.list().stream().collect(toMap(Published.Item::name, item -> item, (a, b) -> a));
  }

  /**
   * A stored file that is a result, or the beginning of one.
   *
   * @param name the result's
   * @param digest the stored file's
   */
  public record Copy(String name, Digest digest) {
    /** Reads the result, and says whether it begins with the stored file. */
    public boolean begins(Published.Item item, Published results) throws IOException {
      return item.size() >= digest.size()
          && read(item, results, OutputStream.nullOutputStream()).equals(digest);
    }

    Digest read(Published.Item item, Published results, OutputStream target) throws IOException {
      try (InputStream in = results.open(item, 0)) {
        return Digest.copy(in, digest.size(), target);
      }
    }
  }
}
