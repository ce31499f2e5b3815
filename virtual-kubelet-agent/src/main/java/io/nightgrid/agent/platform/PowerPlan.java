package io.nightgrid.agent.platform;

import java.time.Instant;
import org.jspecify.annotations.Nullable;

/**
 * What the host should do about sleep and shutdown.
 *
 * @param blockSleep whether to refuse a sleep, which root can still force
 * @param delaySleep whether a sleep must wait until the agent has dealt with it
 * @param delayShutdown whether a shutdown must wait for a checkpoint
 * @param wakeAt when the host must wake, if it sleeps then
 */
public record PowerPlan(
    boolean blockSleep, boolean delaySleep, boolean delayShutdown, @Nullable Instant wakeAt) {
  public static final PowerPlan NONE = new PowerPlan(false, false, false, null);
}
