/** The answers of {@code kubectl nightgrid why}. */
package io.nightgrid.scheduler.explain;
