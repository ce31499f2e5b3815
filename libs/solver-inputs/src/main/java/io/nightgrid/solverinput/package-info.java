/**
 * Readers of solvers' input files, for the launcher and the CLI. They find the files that an input
 * needs and whatever would keep a run from being checkpointed. They run no solver and write no
 * file. Each solver has a subpackage.
 */
package io.nightgrid.solverinput;
