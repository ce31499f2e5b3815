package io.nightgrid.agent.sensing;

import java.time.Instant;
import java.util.Set;

/** What one sensor last found. */
public sealed interface Observation {
  /**
   * Somebody gave input. What it was is never known.
   *
   * @param latest no input came after this; a coarse sensor puts it a little into the future
   */
  record Input(Instant latest) implements Observation {
    public static final Input NEVER = new Input(Instant.EPOCH);
  }

  /** The names of the processes that belong to no pod. They never leave this host. */
  record Processes(Set<String> names) implements Observation {}

  /**
   * The file system that holds scratch.
   *
   * @param podBytes what the pods' own scratch takes up
   */
  record Disk(long totalBytes, long freeBytes, long podBytes) implements Observation {
    public long freeWithoutPods() {
      return freeBytes + podBytes;
    }
  }

  /** A sensor failed or hangs. */
  record Fault(String sensor, String cause) implements Observation {}
}
