package io.nightgrid.launcher.attempt.execution;

import io.nightgrid.common.Comparables;
import java.time.Duration;

/** How often the leader polls its solver. Each poll takes a core from a rank. */
final class SolverPollInterval {
  static final Duration SHORTEST = Duration.ofMillis(50);

  private static final Duration LONGEST = Duration.ofSeconds(1);

  /**
   * MPI's calls to other hosts come at the start, and wait at most this share of the run so far.
   */
  private static final int SHARE_OF_RUN = 20;

  private SolverPollInterval() {}

  /**
   * Returns the time to the next poll.
   *
   * @param running since the solver was started
   * @param idle until a checkpoint needs the next step; not positive if one does now
   */
  static Duration next(Duration running, Duration idle) {
    Duration pause = Comparables.min(running.dividedBy(SHARE_OF_RUN), idle);
    return Comparables.max(SHORTEST, Comparables.min(pause, LONGEST));
  }
}
