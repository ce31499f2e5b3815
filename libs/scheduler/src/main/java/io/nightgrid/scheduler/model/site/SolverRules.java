package io.nightgrid.scheduler.model.site;

import io.nightgrid.protocol.order.SolverCapabilities;
import org.jspecify.annotations.Nullable;

/**
 * What planning knows of a Solver.
 *
 * @param licensesPerRank null if it needs no license
 * @param problem why its spec can't be used; null if it can
 */
public record SolverRules(
    SolverCapabilities capabilities,
    boolean pinMachineType,
    @Nullable LicenseSeats licensesPerRank,
    @Nullable String problem) {
  /** Describes a usable Solver that takes checkpoints, or else runs its jobs' own programs. */
  public SolverRules(
      boolean checkpoints, boolean pinMachineType, @Nullable LicenseSeats licensesPerRank) {
    this(
        new SolverCapabilities(checkpoints, !checkpoints, SolverCapabilities.InputFormat.OTHER),
        pinMachineType,
        licensesPerRank,
        null);
  }
}
