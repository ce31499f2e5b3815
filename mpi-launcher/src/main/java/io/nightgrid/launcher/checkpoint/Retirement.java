package io.nightgrid.launcher.checkpoint;

import io.nightgrid.launcher.Disk;
import io.nightgrid.launcher.JobException;
import io.nightgrid.launcher.Log;
import io.nightgrid.launcher.store.JobStorage;
import java.io.IOException;
import java.time.Instant;
import java.util.HashSet;
import java.util.Set;

/** Cuts the store of a finished job down to what a run from its last dump would need. */
public final class Retirement {
  private Retirement() {}

  /**
   * To be called once the final outputs are published. The job has succeeded even if this fails.
   */
  public static void retire(JobStorage storage) {
    try {
      storage.retire(spareKeys(History.read(storage.open())), Instant.now());
    } catch (IOException e) {
      Log.say("The store was not tidied. " + Disk.explain(e));
    } catch (JobException e) {
      Log.say("The store was not tidied. " + e.getMessage());
    }
  }

  /** Returns the final outputs, which are among the results now, unless a checkpoint has them. */
  private static Set<String> spareKeys(History history) {
    var spare = new HashSet<String>();
    history.finished().stream()
        .flatMap(finished -> finished.snapshot().files().stream())
        .filter(file -> file.role() == StoredFile.Role.OUTPUT)
        .forEach(file -> spare.add(file.key()));
    for (Manifest checkpoint : history.checkpoints()) {
      checkpoint.snapshot().files().forEach(file -> spare.remove(file.key()));
    }
    return spare;
  }
}
