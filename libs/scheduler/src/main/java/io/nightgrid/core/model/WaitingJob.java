package io.nightgrid.core.model;

import io.nightgrid.protocol.order.JobOrder.Checkpointing.Mode;
import java.time.Duration;
import java.time.Instant;
import org.jspecify.annotations.Nullable;

/**
 * A job in the queue.
 *
 * @param solver null to use the default Solver
 */
public record WaitingJob(
    JobId id,
    Instant submitted,
    Demand demand,
    @Nullable String solver,
    RunAs runAs,
    Wish wish,
    Past past) {

  /** Returns the job as it is once it has made that start. */
  public ActiveJob started(Verdict.Start start) {
    Sweep sweep = wish.sweep();
    return new ActiveJob(
        id, demand, start.attempt(), start.placement(), sweep == null ? null : sweep.name());
  }

  /** Returns the job as one that no real kubelet can run, for the reason that the clause gives. */
  public WaitingJob outsideContainers(String why) {
    Demand narrower = demand.with(demand.needs().outsideContainers(why));
    return new WaitingJob(id, submitted, narrower, solver, runAs, wish, past);
  }

  /** The ids that the job asks to run as. */
  public record RunAs(long user, long group) {}

  /**
   * What the job says of time and of its turn.
   *
   * @param queue null to have one chosen
   * @param runTime an estimate of the whole run, not a limit
   * @param cpuTime likewise, over all ranks
   * @param top whether an administrator has put it ahead of all others
   */
  public record Wish(
      @Nullable String queue,
      @Nullable Duration runTime,
      @Nullable Duration cpuTime,
      Duration checkpointEvery,
      Mode checkpointMode,
      boolean top,
      @Nullable Sweep sweep) {

    /** Makes the wish of a job that takes its turn, and is in no sweep. */
    public Wish(
        @Nullable String queue,
        @Nullable Duration runTime,
        @Nullable Duration cpuTime,
        Duration checkpointEvery) {
      this(queue, runTime, cpuTime, checkpointEvery, Mode.AUTO, false, null);
    }
  }

  /**
   * The sweep that the job is in. Its name holds within the job's namespace.
   *
   * @param maxRunning null for no limit
   */
  public record Sweep(String name, @Nullable Integer maxRunning) {}

  /**
   * What its earlier attempts have left.
   *
   * @param sentBack whether it had to leave a desktop or a lost host
   * @param machineType that of its last attempt
   * @param checkpointTook the time that its newest checkpoint took; null if it has none
   * @param whyNoCheckpoint set if its input has turned out to allow no checkpoint
   */
  public record Past(
      int attempts,
      boolean sentBack,
      @Nullable BackOff backOff,
      Usage used,
      @Nullable String machineType,
      @Nullable Duration checkpointTook,
      @Nullable String whyNoCheckpoint) {
    public static final Past NONE = new Past(0, false, null, Usage.NONE, null, null, null);
  }

  /**
   * A pause after an attempt that saved nothing, or was denied a license.
   *
   * @param message why that attempt ended
   */
  public record BackOff(Instant until, WaitReason reason, String message) {}
}
