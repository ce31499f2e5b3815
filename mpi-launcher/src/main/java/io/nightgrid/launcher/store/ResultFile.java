package io.nightgrid.launcher.store;


/**
 * An output: a file in the job's store, a folder or a link.
 *
 * @param name its path among the results
 * @param key empty for a folder or a link
 * @param commit the one that saved its content
 */
public record ResultFile(
    String name, String key, Digest digest, PathAttributes attributes, Lineage.Commit commit) {
  public ResultFile(String name, String key, Digest digest) {
    this(name, key, digest, PathAttributes.PLAIN_FILE, Lineage.Commit.START);
  }

  public static ResultFile withoutContent(String name, PathAttributes attributes) {
    return new ResultFile(name, "", new Digest(0, "00000000"), attributes, Lineage.Commit.START);
  }
}
