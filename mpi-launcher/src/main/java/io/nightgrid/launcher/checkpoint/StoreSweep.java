package io.nightgrid.launcher.checkpoint;

import io.nightgrid.common.DaemonThreads;
import io.nightgrid.launcher.Disk;
import io.nightgrid.launcher.Log;
import io.nightgrid.launcher.store.Retired;
import io.nightgrid.launcher.store.Store;
import io.nightgrid.launcher.store.StoreCatalog;
import java.io.IOException;
import java.time.Instant;
import java.time.LocalDate;
import java.time.ZoneOffset;
import java.util.ArrayList;
import java.util.Collections;
import java.util.List;
import java.util.UUID;
import java.util.stream.Stream;

/**
 * Frees the old stores of other jobs, in a job's folder and in the folders beside it. Launchers do
 * this because nothing else that runs unasked has the user's access to those folders.
 */
public final class StoreSweep {
  /** A job adds one store, so random samples of this size keep up, at a bounded cost. */
  private static final int SAMPLE = 100;

  private StoreSweep() {}

  /** Sweeps in the background. The job never waits for that, and may end before it does. */
  public static void start(StoreCatalog catalog, String ownUid) {
    DaemonThreads.start("store-sweep", () -> run(catalog, ownUid, Instant.now()));
  }

  static void run(StoreCatalog own, String ownUid, Instant now) {
    var stores = new ArrayList<Found>();
    tolerate(
        () -> {
          for (StoreCatalog catalog : own.withNeighbors(ownUid, SAMPLE)) {
            tolerate(() -> catalog.uids().forEach(uid -> stores.add(new Found(catalog, uid))));
          }
        });
    stores.removeIf(found -> found.uid().equals(ownUid));
    Collections.shuffle(stores);
    stores.stream().limit(SAMPLE).forEach(found -> tolerate(() -> sweep(found, now)));
  }

  private static void sweep(Found found, Instant now) throws IOException {
    Store store = found.catalog().storeOf(found.uid());
    if (Retired.hasExpired(store, now)) {
      found.catalog().remove(found.uid());
      Log.say("Removed the expired %s.".formatted(found));
    } else if (!Retired.is(store) && trimIfIdle(store, now)) {
      store.dropUnfinishedUploads();
      Log.say("Cut the idle %s down to its last checkpoint.".formatted(found));
    }
  }

  /** The job may yet go on, so all but its last work goes, and only once that has proved sound. */
  private static boolean trimIfIdle(Store store, Instant now) throws IOException {
    History history = History.read(store);
    Instant idleSince = now.minus(Retired.KEPT_FOR);
    if (!history.unreadable().isEmpty()
        || history.manifests().stream().anyMatch(it -> it.committedAt().isAfter(idleSince))) {
      return false;
    }
    List<Manifest> resumable =
        Stream.concat(history.checkpoints().stream().limit(1), history.finished().stream())
            .toList();
    List<Manifest> kept = Stream.concat(resumable.stream(), history.outputs().stream()).toList();
    List<String> spare = Pruning.spareFiles(store, history.lastNumber(), kept);
    // Many jobs start at once, and one of them is enough to read the checkpoint.
    String claim = "checked/" + LocalDate.ofInstant(now, ZoneOffset.UTC);
    if (spare.isEmpty() || !store.createIfAbsent(claim, UUID.randomUUID().toString())) {
      return false;
    }
    for (Manifest manifest : resumable) {
      for (StoredFile file : manifest.snapshot().files()) {
        if (!store.digestOf(file.key()).equals(file.digest())) {
          return false;
        }
      }
    }
    Pruning.delete(store, spare);
    return true;
  }

  private static void tolerate(Step step) {
    try {
      step.run();
    } catch (IOException e) {
      Log.say("Another job's store was left as it is. " + Disk.explain(e));
    }
  }

  private record Found(StoreCatalog catalog, String uid) {
    @Override
    public String toString() {
      return "store %s in %s".formatted(uid, catalog.location());
    }
  }

  private interface Step {
    void run() throws IOException;
  }
}
