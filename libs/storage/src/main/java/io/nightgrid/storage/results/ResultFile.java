package io.nightgrid.storage.results;

import io.nightgrid.storage.files.ContentDigest;
import io.nightgrid.storage.files.PathAttributes;
import io.nightgrid.storage.store.CommitLineage.Commit;
import java.io.IOException;

/**
 * An output: a file in the job's store, a folder or a link.
 *
 * @param name its path among the results
 * @param key empty for a folder or a link
 * @param commit the one that saved its content
 */
public record ResultFile(
    String name, String key, ContentDigest digest, PathAttributes attributes, Commit commit) {

  public static ResultFile withoutContent(String name, PathAttributes attributes) {
    return new ResultFile(name, "", new ContentDigest(0, "00000000"), attributes, Commit.START);
  }

  /** Refuses a copy that the store has returned with other content. */
  public void verify(ContentDigest copy) throws IOException {
    if (!copy.equals(digest)) {
      throw new IOException("The stored copy of %s is damaged.".formatted(name));
    }
  }
}
