package io.nightgrid.launcher.checkpoint;

import io.nightgrid.launcher.store.Digest;
import java.time.Instant;

/**
 * One file of a run directory, in the store.
 *
 * @param path relative to the run directory, which mirrors the job's folder
 * @param rank the rank whose host gets it back, or {@link #EVERY_RANK}; inputs go to every host
 * @param key where it is in the store; an unchanged file keeps its key from manifest to manifest
 */
public record StoredFile(
    String path,
    Role role,
    int rank,
    String key,
    Digest digest,
    Instant modified,
    boolean executable) {
  /** The rank of a file that was made before the solver started, and that no rank has changed. */
  public static final int EVERY_RANK = -1;

  boolean isForEveryRank() {
    return rank == EVERY_RANK;
  }

  /** Returns the same file as rank 0's, under another path. */
  StoredFile movedTo(String place) {
    return new StoredFile(place, role, 0, key, digest, modified, executable);
  }

  /** What a file is to the job. */
  public enum Role {
    /** Came from the job's folder, and is unchanged. */
    INPUT,
    /** Written or changed by the solver. These are the results. */
    OUTPUT,
    /** Part of the state from which the solver resumes. */
    DUMP
  }
}
