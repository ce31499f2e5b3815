package io.nightgrid.launcher.checkpoint;

import com.fasterxml.jackson.annotation.JsonCreator;
import io.nightgrid.launcher.store.PathAttributes;

/**
 * A folder or a symbolic link of a run directory. Every host gets it back.
 *
 * @param output whether it is a result in itself: a link or an empty folder that the solver made
 */
public record StoredEntry(String path, PathAttributes attributes, boolean output) {
  /** A manifest of version 1 has only the paths of folders. */
  @JsonCreator(mode = JsonCreator.Mode.DELEGATING)
  static StoredEntry folder(String path) {
    return new StoredEntry(path, PathAttributes.folder(0), false);
  }
}
