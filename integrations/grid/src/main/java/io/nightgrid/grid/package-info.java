/**
 * The grid gateway, {@code nightgrid-blah}: the program behind the scripts that BLAH, the grid's
 * adapter to batch systems, calls. Only what is particular to BLAH and Glue belongs here. Job
 * scripts and the site's config are read by the batch-script library.
 */
package io.nightgrid.grid;
