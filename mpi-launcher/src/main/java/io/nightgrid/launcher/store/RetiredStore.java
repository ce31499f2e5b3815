package io.nightgrid.launcher.store;

import java.io.IOException;
import java.io.OutputStream;
import java.nio.file.NoSuchFileException;
import java.nio.file.Path;
import java.util.List;
import java.util.Map;
import java.util.Optional;

/** Reads another job's store, and takes its {@link PublishedCopies} from that job's results. */
public final class RetiredStore implements Store {
  private final Store store;
  private final Published results;
  private final PublishedCopies copies;
  private final Map<String, Published.Item> items;

  public RetiredStore(Store store, Published results) throws IOException {
    this.store = store;
    this.results = results;
    this.copies = PublishedCopies.of(store);
    this.items = copies.itemsOf(results);
  }

  @Override
  public Digest download(String key, Path target) throws IOException {
    PublishedCopies.Copy copy = copies.files().get(key);
    if (copy == null) {
      return store.download(key, target);
    }
    try (OutputStream out = SparseOutputStream.to(target)) {
      return read(copy, out);
    }
  }

  @Override
  public Digest digestOf(String key) throws IOException {
    PublishedCopies.Copy copy = copies.files().get(key);
    return copy == null ? store.digestOf(key) : read(copy, OutputStream.nullOutputStream());
  }

  private Digest read(PublishedCopies.Copy copy, OutputStream target) throws IOException {
    Published.Item item = items.get(copy.name());
    if (item == null) {
      throw new NoSuchFileException(copy.name());
    }
    return copy.read(item, results, target);
  }

  @Override
  public Optional<String> read(String key) throws IOException {
    return store.read(key);
  }

  @Override
  public List<String> list(String prefix) throws IOException {
    return store.list(prefix);
  }

  @Override
  public boolean createIfAbsent(String key, String text) {
    throw readOnly();
  }

  @Override
  public void replace(String key, String text) {
    throw readOnly();
  }

  @Override
  public Digest upload(Path source, long limit, String key) {
    throw readOnly();
  }

  @Override
  public void delete(String key) {
    throw readOnly();
  }

  private static UnsupportedOperationException readOnly() {
    return new UnsupportedOperationException("Another job's store is only read.");
  }
}
