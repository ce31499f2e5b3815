/**
 * Reads {@code #BSUB} directives. {@link io.nightgrid.batch.lsf.LsfScriptReader} is the entry
 * point.
 */
package io.nightgrid.batch.lsf;
