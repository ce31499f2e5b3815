package io.nightgrid.storage.store;

import java.util.HashMap;
import java.util.Map;

/**
 * The commits whose work a set of outputs continues. What an attempt saved after the checkpoint
 * from which its successor resumed is not among them.
 *
 * @param lastManifests for each attempt, the number of its last manifest that counts
 */
public record CommitLineage(Map<Integer, Integer> lastManifests) {
  public static final CommitLineage NONE = new CommitLineage(Map.of());

  public CommitLineage {
    lastManifests = Map.copyOf(lastManifests);
  }

  public CommitLineage with(Commit commit) {
    if (includes(commit)) {
      return this;
    }
    var extended = new HashMap<>(lastManifests);
    extended.put(commit.attempt(), commit.manifest());
    return new CommitLineage(extended);
  }

  public boolean includes(Commit commit) {
    return commit.manifest() <= lastManifests.getOrDefault(commit.attempt(), 0);
  }

  /** The attempt that saved a file, and the manifest for which it did. */
  public record Commit(int attempt, int manifest) {
    /** Comes before all others, and is part of every lineage. */
    public static final Commit START = new Commit(0, 0);

    /** Returns what is added to the name of a file of this commit when a later one displaces it. */
    public String suffix() {
      return ".attempt-" + attempt;
    }
  }
}
