package io.nightgrid.launcher.checkpoint;

import io.nightgrid.launcher.Disk;
import io.nightgrid.launcher.JobException;
import io.nightgrid.launcher.Log;
import io.nightgrid.launcher.store.Digest;
import io.nightgrid.launcher.store.JobStorage;
import io.nightgrid.launcher.store.Published;
import io.nightgrid.launcher.store.PublishedCopies;
import io.nightgrid.launcher.store.PublishedCopies.Copy;
import io.nightgrid.launcher.store.Retired;
import io.nightgrid.launcher.store.Store;
import java.io.IOException;
import java.time.Instant;
import java.util.HashMap;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Optional;

/** Deletes what the end of a run has made spare, above all the store's copy of the results. */
public final class Retirement {
  /** Where a batch job notes each output that has reached its place, by the output's key. */
  private static final String RECEIPTS = "delivered/";

  private Retirement() {}

  /**
   * Cuts the store of a finished job down to what a run from its last dump needs, and the results
   * lack. To be called once the final outputs are published. The job has succeeded even if this
   * fails.
   */
  public static void retire(JobStorage storage) {
    try {
      retire(storage.open(), storage.results(), Instant.now());
    } catch (IOException e) {
      Log.note("The job's store was not cut down. " + Disk.explain(e));
    } catch (JobException e) {
      Log.note("The job's store was not cut down. " + e.getMessage());
    }
  }

  static void retire(Store store, Published results, Instant now) throws IOException {
    History history = new DamageReports(store).withoutPassedOver(History.read(store));
    // The manifest that this host can't read may be that of the last dump.
    Optional<Manifest> dump = history.dumps().stream().findFirst();
    boolean isCertain = history.unreadableAfter(dump.map(Manifest::number).orElse(0)).isEmpty();
    if (dump.isPresent() && !Retired.is(store)) {
      Snapshot last = history.outputs().orElseThrow().snapshot();
      PublishedCopies.record(store, copiesAmong(results, dump.get().snapshot(), last));
    }
    Map<String, Copy> published = PublishedCopies.of(store).files();
    var spare = new HashSet<>(store.list(Keys.FILES));
    dump.stream()
        .flatMap(last -> last.snapshot().files().stream())
        .filter(file -> !published.containsKey(file.key()))
        .forEach(file -> spare.remove(file.key()));
    Retired.mark(store, now);
    Pruning.delete(store, isCertain ? spare : List.of());
    store.dropUnfinishedUploads();
  }

  /** Finds the outputs of a dump that are results, or that have only grown into results since. */
  private static Map<String, Copy> copiesAmong(Published results, Snapshot dump, Snapshot last)
      throws IOException {
    Map<Digest, Published.Item> items = byDigest(results);
    var finalDigests = new HashMap<String, Digest>();
    last.files().forEach(file -> finalDigests.putIfAbsent(file.path(), file.digest()));
    var copies = new HashMap<String, Copy>();
    for (StoredFile file : dump.files()) {
      Published.Item item =
          items.getOrDefault(file.digest(), items.get(finalDigests.get(file.path())));
      if (file.isResult() && file.digest().size() > 0 && item != null) {
        var copy = new Copy(item.name(), file.digest());
        if (file.digest().equals(item.digest()) || copy.begins(item, results)) {
          copies.put(file.key(), copy);
        }
      }
    }
    return copies;
  }

  /**
   * Deletes the files that were uploaded for a manifest from which nothing resumes, as far as they
   * have been published.
   */
  public static void dropPublished(Store store, Published results, Manifest outputs)
      throws IOException {
    Map<Digest, Published.Item> items = byDigest(results);
    var receipts = new HashSet<>(store.list(RECEIPTS));
    for (StoredFile file : outputs.snapshot().files()) {
      // A file of an earlier number belongs to a checkpoint too.
      if (file.key().startsWith(Keys.filesOf(outputs.attempt(), outputs.number()))
          && (items.containsKey(file.digest()) || receipts.contains(RECEIPTS + file.key()))) {
        store.delete(file.key());
      }
    }
  }

  private static Map<Digest, Published.Item> byDigest(Published results) throws IOException {
    var items = new HashMap<Digest, Published.Item>();
    for (Published.Item item : results.list()) {
      if (item.digest() != null) {
        items.putIfAbsent(item.digest(), item);
      }
    }
    return items;
  }
}
