/** The file that {@code NIGHTGRID_BLAH_CONFIG} names: a site's units, queues, names and VOs. */
package io.nightgrid.batch.site;
