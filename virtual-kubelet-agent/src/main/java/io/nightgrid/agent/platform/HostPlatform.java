package io.nightgrid.agent.platform;

import java.util.List;
import java.util.function.LongSupplier;

/**
 * All that the agent needs of an operating system: running pods, sensing the owner, and power.
 *
 * <p>A platform decides nothing and never talks to the cluster. Each method here and in the
 * interfaces that it returns says whether it may block and whether it may be called twice. A method
 * that "must not block" waits for no disk, network or process, because the supervisor's thread
 * calls it and an owner may be waiting for that thread.
 */
public interface HostPlatform extends AutoCloseable {
  /** Returns the same runtime at every call. Must not block. */
  PodRuntime podRuntime();

  /**
   * Returns the same sensors at every call. Must not block. Any one sensor can make the host
   * unavailable, so a further source of the owner's presence is one more element of this list.
   */
  List<HostSensor> sensors();

  /**
   * Has the host follow the plan from now on. Must not block. May be called repeatedly with the
   * same plan, and before {@link #start}. No sleep or shutdown may be held up once the agent's
   * process has ended, however that ends.
   */
  void setPowerPlan(PowerPlan plan);

  /**
   * Tells the service manager that the agent is ready, and from then on that the agent is alive for
   * as long as {@code rounds} keeps rising. Called once, and may block.
   */
  void start(LongSupplier rounds);

  /** Stops the platform's own threads, but no pod and no sensor. May be called twice. */
  @Override
  void close();
}
