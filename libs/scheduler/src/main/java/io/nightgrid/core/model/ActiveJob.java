package io.nightgrid.core.model;

import org.jspecify.annotations.Nullable;

/**
 * A job that holds hosts: its attempt is stored, or booked and about to be.
 *
 * @param sweep the name of its sweep, if it is in one
 */
public record ActiveJob(
    JobId id, Demand demand, int attempt, Placement placement, @Nullable String sweep) {

  /** Makes a job that is in no sweep. */
  public ActiveJob(JobId id, Demand demand, int attempt, Placement placement) {
    this(id, demand, attempt, placement, null);
  }
}
