package io.nightgrid.core.model;

import org.jspecify.annotations.Nullable;

/**
 * What planning knows of a Solver.
 *
 * @param checkpoints whether its jobs can stop and resume
 * @param licensesPerRank null if it needs no licence
 */
public record SolverRules(
    boolean checkpoints, boolean pinMachineType, @Nullable Licenses licensesPerRank) {}
