/**
 * Translates the job scripts of other batch systems into DynaJobs, for the CLI and the grid
 * gateway. The package {@code script} is the entry point, {@code model} holds what a script asks
 * for, and each batch system has a reader that fills it in. Nothing here talks to a cluster.
 */
package io.nightgrid.batch;
