package io.nightgrid.scheduler.model.site;

import io.nightgrid.protocol.order.SolverCapabilities;
import org.jspecify.annotations.Nullable;

/**
 * What the scheduler knows of a Solver.
 *
 * @param licensesPerRank null if it needs no license
 * @param problem why its spec can't be used; null if it can
 */
public record SolverRules(
    SolverCapabilities capabilities,
    boolean pinMachineType,
    @Nullable LicenseSeats licensesPerRank,
    @Nullable String problem) {}
