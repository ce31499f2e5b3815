package io.nightgrid.launcher.store;

import io.nightgrid.protocol.wire.VersionedJson;
import io.nightgrid.protocol.wire.WireFormatException;
import java.io.IOException;
import java.time.Duration;
import java.time.Instant;
import java.util.List;
import java.util.Objects;
import java.util.Optional;

/**
 * The note in the store of a job that has finished, and whose results are all published.
 *
 * @param keepUntil from then on, another job may remove the store
 */
public record Retired(int version, Instant keepUntil) {
  public static final Duration KEPT_FOR = Duration.ofDays(30);

  private static final int VERSION = 1;
  private static final String KEY = "retired.json";

  public Retired {
    Objects.requireNonNull(keepUntil, "keepUntil");
  }

  public static boolean is(Store store) throws IOException {
    return store.read(KEY).isPresent();
  }

  /** Comes before any deletion, so that no later attempt looks for what is deleted. */
  public static void mark(Store store, Instant now) throws IOException {
    store.createIfAbsent(KEY, VersionedJson.write(new Retired(VERSION, now.plus(KEPT_FOR))) + "\n");
  }

  /** Says whether the store has a note that allows its removal. */
  public static boolean hasExpired(Store store, Instant now) throws IOException {
    Optional<String> note = store.read(KEY);
    try {
      return note.isPresent()
          && VersionedJson.read(note.get(), Retired.class, VERSION).keepUntil().isBefore(now);
    } catch (WireFormatException damagedOrNewer) {
      return false;
    }
  }

  /**
   * Deletes every object. The notes go last, so that a removal that is cut off is taken up again.
   */
  static void empty(Store store) throws IOException {
    store.dropUnfinishedUploads();
    List<String> notes = List.of(StoreOwner.KEY, KEY);
    for (String key : store.list("")) {
      if (!notes.contains(key)) {
        store.delete(key);
      }
    }
    for (String key : notes) {
      store.delete(key);
    }
  }
}
