/**
 * Translates the job scripts of other batch systems into DynaJobs, for the CLI and the grid
 * gateway. Each batch system has a package, such as {@code lsf}, and this package holds what they
 * share. Nothing here talks to a cluster.
 */
package io.nightgrid.batch;
