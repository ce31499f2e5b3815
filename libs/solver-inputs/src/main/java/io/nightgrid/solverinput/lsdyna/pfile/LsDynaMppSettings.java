package io.nightgrid.solverinput.lsdyna.pfile;

/**
 * The settings of the MPP solver that matter for checkpoints.
 *
 * @param dumpsDisabled whether NODUMP or NOD3DUMP is set; NOFULL is harmless and doesn't count
 * @param lstcReduce whether sums are taken in a fixed order
 */
public record LsDynaMppSettings(boolean dumpsDisabled, boolean lstcReduce) {
  public static final LsDynaMppSettings NONE = new LsDynaMppSettings(false, false);
  public static final LsDynaMppSettings DUMPS_DISABLED = new LsDynaMppSettings(true, false);
  public static final LsDynaMppSettings LSTC_REDUCE = new LsDynaMppSettings(false, true);

  /** Returns the settings that are on here or in the other. */
  public LsDynaMppSettings merge(LsDynaMppSettings other) {
    return new LsDynaMppSettings(
        dumpsDisabled || other.dumpsDisabled, lstcReduce || other.lstcReduce);
  }
}
