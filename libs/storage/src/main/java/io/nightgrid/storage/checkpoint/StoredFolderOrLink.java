package io.nightgrid.storage.checkpoint;

import com.fasterxml.jackson.annotation.JsonCreator;
import io.nightgrid.storage.files.PathAttributes;

/**
 * A folder or a symbolic link of a run directory. Every host gets it back.
 *
 * @param output whether it is a result in itself: a link or an empty folder that the solver made
 */
public record StoredFolderOrLink(String path, PathAttributes attributes, boolean output) {
  /** A manifest of version 1 has only the paths of folders. */
  @JsonCreator(mode = JsonCreator.Mode.DELEGATING)
  static StoredFolderOrLink folder(String path) {
    return new StoredFolderOrLink(path, PathAttributes.folder(0), false);
  }
}
