package io.nightgrid.core.model;

import java.time.Duration;

/**
 * What a job's ended attempts have used, in whole seconds.
 *
 * @param cpuTime run time by ranks by the hosts' CPU factor
 */
public record Usage(Duration runTime, Duration cpuTime) {
  public static final Usage NONE = new Usage(Duration.ZERO, Duration.ZERO);

  /** Returns the CPU seconds that a gang uses in a second. No host counts as costing nothing. */
  public static double cpuRate(int ranks, double cpuFactor) {
    return ranks * Math.max(0.01, cpuFactor);
  }

  /** Rounds up, so that a job that was stopped at a limit has reached it. */
  public Usage plus(Duration ran, double cpuRate) {
    long seconds = Math.max(0, ran.plusMillis(999).toSeconds());
    return new Usage(
        runTime.plusSeconds(seconds),
        cpuTime.plusSeconds((long) Math.ceil((double) seconds * cpuRate)));
  }
}
