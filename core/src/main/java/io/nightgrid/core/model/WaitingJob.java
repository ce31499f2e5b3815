package io.nightgrid.core.model;

import java.time.Instant;
import org.jspecify.annotations.Nullable;

/**
 * A job in the queue.
 *
 * @param solver null to use the default Solver
 * @param attempts how many attempts it has had
 * @param sentBack whether it had to leave a desktop or a lost host
 * @param notBefore set while it backs off
 */
public record WaitingJob(
    JobId id,
    Instant submitted,
    Demand demand,
    @Nullable String solver,
    RunAs runAs,
    int attempts,
    boolean sentBack,
    @Nullable Instant notBefore) {

  /** The ids that the job asks to run as. */
  public record RunAs(long user, long group) {}
}
