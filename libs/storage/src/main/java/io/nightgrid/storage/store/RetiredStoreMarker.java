package io.nightgrid.storage.store;

import io.nightgrid.protocol.wire.VersionedJson;
import io.nightgrid.protocol.wire.WireFormatException;
import java.io.IOException;
import java.time.Duration;
import java.time.Instant;
import java.util.List;
import java.util.Objects;
import java.util.Optional;

/**
 * The marker in the store of a job that has finished, and whose results are all published.
 *
 * @param keepUntil from then on, another job may remove the store
 */
public record RetiredStoreMarker(int version, Instant keepUntil) {
  public static final Duration KEPT_FOR = Duration.ofDays(30);

  private static final int VERSION = 1;
  private static final String KEY = "retired.json";

  public RetiredStoreMarker {
    Objects.requireNonNull(keepUntil, "keepUntil");
  }

  public static boolean isPresentIn(JobStore store) throws IOException {
    return store.read(KEY).isPresent();
  }

  /** Comes before any deletion, so that no later attempt looks for what is deleted. */
  public static void mark(JobStore store, Instant now) throws IOException {
    store.createIfAbsent(
        KEY, VersionedJson.write(new RetiredStoreMarker(VERSION, now.plus(KEPT_FOR))) + "\n");
  }

  public static boolean hasExpired(JobStore store, Instant now) throws IOException {
    Optional<String> marker = store.read(KEY);
    try {
      return marker.isPresent()
          && now.isAfter(
              VersionedJson.read(marker.get(), RetiredStoreMarker.class, VERSION).keepUntil);
    } catch (WireFormatException damagedOrNewer) {
      return false;
    }
  }

  /**
   * Deletes every object. The owner record and the marker go last, so that a removal that is cut
   * off is taken up again.
   */
  public static void deleteAllObjects(JobStore store) throws IOException {
    store.dropUnfinishedUploads();
    List<String> deletedLast = List.of(StoreJobRecord.KEY, KEY);
    for (String key : store.list("")) {
      if (!deletedLast.contains(key)) {
        store.delete(key);
      }
    }
    for (String key : deletedLast) {
      store.delete(key);
    }
  }
}
