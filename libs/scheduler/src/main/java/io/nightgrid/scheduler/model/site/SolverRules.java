package io.nightgrid.scheduler.model.site;

import io.nightgrid.protocol.order.SolverCapabilities;
import org.jspecify.annotations.Nullable;

/** What the scheduler knows of a Solver. The problem is set if its spec can't be used. */
public record SolverRules(
    SolverCapabilities capabilities,
    boolean pinMachineType,
    @Nullable LicenseSeats licensesPerRank,
    @Nullable String problem) {}
