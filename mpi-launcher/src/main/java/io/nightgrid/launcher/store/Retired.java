package io.nightgrid.launcher.store;

import io.nightgrid.launcher.Log;
import io.nightgrid.wire.FormatException;
import io.nightgrid.wire.Json;
import java.io.IOException;
import java.time.Duration;
import java.time.Instant;
import java.util.Collection;
import java.util.Objects;
import java.util.Optional;

/**
 * The note in the store of a job that has finished, and whose results are all published.
 *
 * @param keepUntil from then on, another job of the folder may remove the store
 */
record Retired(int version, Instant keepUntil) {
  static final Duration KEPT_FOR = Duration.ofDays(30);

  private static final int VERSION = 1;
  private static final String KEY = "retired.json";

  Retired {
    Objects.requireNonNull(keepUntil, "keepUntil");
  }

  static boolean is(Store store) throws IOException {
    return store.read(KEY).isPresent();
  }

  /** The note comes first, so that no later attempt looks for what is deleted. */
  static void mark(Store store, Collection<String> spare, Instant now) throws IOException {
    store.createIfAbsent(KEY, Json.write(new Retired(VERSION, now.plus(KEPT_FOR))) + "\n");
    for (String key : spare) {
      store.delete(key);
    }
  }

  /**
   * Removes the store of another job, if its note allows that.
   *
   * @param stores holds those of all jobs of the folder
   * @param prefix that of the one to look at
   */
  static void removeIfExpired(Store stores, String prefix, Instant now) throws IOException {
    Optional<String> note = stores.read(prefix + KEY);
    if (note.isEmpty() || !hasExpired(note.get(), now)) {
      return;
    }
    for (String key : stores.list(prefix)) {
      if (!key.equals(prefix + KEY)) {
        stores.delete(key);
      }
    }
    // Last, so that a removal that is cut off is taken up again.
    stores.delete(prefix + KEY);
    Log.say("Removed the expired checkpoint in %s/%s.".formatted(SharedFolder.STORES, prefix));
  }

  private static boolean hasExpired(String note, Instant now) {
    try {
      return Json.read(note, Retired.class, VERSION).keepUntil().isBefore(now);
    } catch (FormatException damagedOrNewer) {
      return false;
    }
  }
}
