package io.nightgrid.scheduler.model.site;

import java.time.Duration;

/** Whole seconds used by ended attempts. CPU time is run time times ranks times CPU factor. */
public record JobTimeUsed(Duration runTime, Duration cpuTime) {
  public static final JobTimeUsed NONE = new JobTimeUsed(Duration.ZERO, Duration.ZERO);

  /** Returns the CPU seconds that a gang uses in a second, which is never zero. */
  public static double cpuRate(int ranks, double cpuFactor) {
    return ranks * Math.max(0.01, cpuFactor);
  }

  /** Rounds up, so that a job that was stopped at a limit has reached it. */
  public JobTimeUsed plus(Duration ran, double cpuRate) {
    long seconds = Math.max(0, ran.plusMillis(999).toSeconds());
    return new JobTimeUsed(
        runTime.plusSeconds(seconds),
        cpuTime.plusSeconds((long) Math.ceil((double) seconds * cpuRate)));
  }
}
