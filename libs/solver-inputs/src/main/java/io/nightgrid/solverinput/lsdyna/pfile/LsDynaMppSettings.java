package io.nightgrid.solverinput.lsdyna.pfile;

import io.nightgrid.solverinput.SourceLocation;
import org.jspecify.annotations.Nullable;

/**
 * The settings of the MPP solver that bear on checkpoints. Each is the first of its kind.
 *
 * @param dumpsDisabledAt where NODUMP or NOD3DUMP stands; NOFULL is harmless and doesn't count
 * @param lstcReduce whether sums are taken in a fixed order
 * @param local the folder for each rank's own files
 * @param global the folder for shared files
 */
public record LsDynaMppSettings(
    @Nullable SourceLocation dumpsDisabledAt,
    boolean lstcReduce,
    @Nullable Directory local,
    @Nullable Directory global) {
  public static final LsDynaMppSettings NONE = new LsDynaMppSettings(null, false, null, null);

  public boolean dumpsDisabled() {
    return dumpsDisabledAt != null;
  }

  /** Returns these settings, with the other's wherever these have none. */
  public LsDynaMppSettings and(LsDynaMppSettings other) {
    return new LsDynaMppSettings(
        dumpsDisabledAt == null ? other.dumpsDisabledAt : dumpsDisabledAt,
        lstcReduce || other.lstcReduce,
        local == null ? other.local : local,
        global == null ? other.global : global);
  }

  /** A folder named in a {@code directory} section, as written. */
  public record Directory(String path, SourceLocation at) {}
}
