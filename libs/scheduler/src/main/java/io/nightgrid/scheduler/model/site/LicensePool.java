package io.nightgrid.scheduler.model.site;

import java.time.Instant;
import org.jspecify.annotations.Nullable;

/**
 * What is known of a license pool. With both a total and a reading, the tighter one holds.
 *
 * @param total the most seats that Nightgrid's jobs may hold; null for no fixed limit
 * @param reading the last answer of the site's command, if the pool has one
 * @param problem why the command has given no answer, in which case no seat is given out
 */
public record LicensePool(
    @Nullable Integer total, @Nullable Reading reading, @Nullable String problem) {

  /** The seats that were free when the command began. */
  public record Reading(int free, Instant at) {}
}
