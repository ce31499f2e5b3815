package io.nightgrid.launcher.checkpoint;

import io.nightgrid.launcher.store.Store;
import java.io.IOException;
import java.time.Duration;
import java.time.Instant;
import java.util.Collection;
import java.util.HashSet;
import java.util.List;

/** Deletes the files in a store that nothing needs any longer. */
public final class Pruning {
  private Pruning() {}

  /**
   * Deletes all checkpoints of a job that has ended, and keeps its manifests and logs. If the job
   * is retried, it starts from the beginning.
   *
   * @param history read before the job was last seen to have ended
   * @return false, with nothing deleted, if an attempt has written to the store since then
   */
  public static boolean discardAll(Store store, History history) throws IOException {
    int last = history.lastNumber();
    Manifest newest = history.manifests().stream().findFirst().orElse(null);
    if (newest != null && (newest.kind() != Manifest.Kind.PRUNED || newest.number() != last)) {
      var pruned =
          new Manifest(
              Manifest.VERSION,
              last + 1,
              newest.attempt(),
              Manifest.Kind.PRUNED,
              Instant.now(),
              Duration.ZERO,
              newest.setup(),
              null,
              Snapshot.EMPTY,
              null);
      if (!store.createIfAbsent(Keys.manifest(pruned.number()), Seal.on(pruned))) {
        return false;
      }
    }
    // An attempt that was cut off leaves files under the next number. A new one begins above it.
    delete(store, filesBetween(store, 0, last + 1));
    store.dropUnfinishedUploads();
    return true;
  }

  /** Says whether a store holds any checkpoint's or output's file. */
  public static boolean holdsFiles(Store store) throws IOException {
    return !store.list(Keys.FILES).isEmpty();
  }

  /**
   * Returns the files up to a manifest's number that the given manifests don't need, and that are
   * newer than every checkpoint that was passed over.
   */
  static List<String> spareFiles(Store store, int last, Collection<Manifest> kept)
      throws IOException {
    var needed = new HashSet<String>();
    kept.forEach(manifest -> manifest.snapshot().files().forEach(file -> needed.add(file.key())));
    return filesBetween(store, new DamageReports(store).lastPassedOver(), last).stream()
        .filter(key -> !needed.contains(key))
        .toList();
  }

  private static List<String> filesBetween(Store store, int after, int last) throws IOException {
    return store.list(Keys.FILES).stream()
        .filter(key -> Keys.numberOfFile(key).stream().anyMatch(n -> n > after && n <= last))
        .toList();
  }

  static void delete(Store store, Collection<String> keys) throws IOException {
    for (String key : keys) {
      store.delete(key);
    }
  }
}
