package io.nightgrid.launcher.attempt.execution;

import io.nightgrid.common.Comparables;
import java.time.Duration;

/** How often the leader polls its solver. Each poll takes a core from a rank. */
final class SolverPollInterval {
  static final Duration SHORTEST = Duration.ofMillis(50);

  private static final Duration LONGEST = Duration.ofSeconds(1);

  /** MPI calls other hosts at the start, and waits at most this share of the run so far. */
  private static final int SHARE_OF_RUN = 20;

  private SolverPollInterval() {}

  /** Takes the time since the solver's start, and until a checkpoint needs its next step. */
  static Duration next(Duration running, Duration idle) {
    Duration pause = Comparables.min(running.dividedBy(SHARE_OF_RUN), idle);
    return Comparables.max(SHORTEST, Comparables.min(pause, LONGEST));
  }
}
