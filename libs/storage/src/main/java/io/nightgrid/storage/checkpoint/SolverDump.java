package io.nightgrid.storage.checkpoint;

/**
 * The solver's state at one cycle, from which it can resume. It may be many files on many hosts.
 *
 * @param name what the solver calls it
 * @param position how far the solver had come, such as "step 1500"
 */
public record SolverDump(String name, String position) {}
