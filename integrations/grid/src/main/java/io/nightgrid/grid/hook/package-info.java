/** Turns a grid job's Glue requirements into {@code #BSUB} directives, for LSF or for Nightgrid. */
package io.nightgrid.grid.hook;
