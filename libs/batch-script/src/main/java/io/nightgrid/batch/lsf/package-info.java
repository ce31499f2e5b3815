/** Reads {@code #BSUB} directives. */
package io.nightgrid.batch.lsf;
