package io.nightgrid.deck;

import org.jspecify.annotations.Nullable;

/**
 * The settings of the MPP solver that bear on checkpoints. Each is the first of its kind.
 *
 * @param dumpsDisabledAt where NODUMP or NOD3DUMP stands; NOFULL is harmless and doesn't count
 * @param lstcReduce whether sums are taken in a fixed order
 * @param local the folder for each rank's own files
 * @param global the folder for shared files
 */
public record MppSettings(
    @Nullable Location dumpsDisabledAt,
    boolean lstcReduce,
    @Nullable Directory local,
    @Nullable Directory global) {
  static final MppSettings NONE = new MppSettings(null, false, null, null);

  public boolean dumpsDisabled() {
    return dumpsDisabledAt != null;
  }

  /** Returns these settings, with the other's wherever these have none. */
  MppSettings and(MppSettings other) {
    return new MppSettings(
        dumpsDisabledAt == null ? other.dumpsDisabledAt : dumpsDisabledAt,
        lstcReduce || other.lstcReduce,
        local == null ? other.local : local,
        global == null ? other.global : global);
  }

  /** A folder named in a {@code directory} section, as written. */
  public record Directory(String path, Location at) {}
}
