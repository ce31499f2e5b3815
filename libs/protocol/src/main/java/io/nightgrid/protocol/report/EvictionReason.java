package io.nightgrid.protocol.report;

import java.util.Arrays;
import java.util.Optional;
import org.jspecify.annotations.Nullable;

/**
 * Why an agent ended a pod, or failed it without starting it: the pod's {@code status.reason}. A
 * pod whose launcher exited by itself, or was deleted and left in time, has none.
 */
public enum EvictionReason {
  /** Somebody gave input, or the owner paused the desktop. The pod is killed. */
  OWNER_RETURNED("OwnerReturned"),
  /** A program that the pool forbids runs. The pod is killed. */
  FORBIDDEN_PROCESS("ForbiddenProcess"),
  /** The memory that is kept for the owner ran short. The pod is killed. */
  LOW_MEMORY("LowMemory"),
  /** A sensor failed. The pod is killed if it senses people, and else checkpoints and leaves. */
  SENSOR_FAILED("SensorFailed"),
  /** The owner's background work uses too much CPU. The pod checkpoints and leaves. */
  OWNER_BUSY("OwnerBusy"),
  /** The scratch disk ran low. The pod checkpoints and leaves. */
  LOW_DISK("LowDisk"),
  /** The host lost its mains power. The pod checkpoints and leaves. */
  ON_BATTERY("OnBattery"),
  /** The host was told to sleep. The pod checkpoints and leaves. */
  HOST_SLEEPING("HostSleeping"),
  /** The pod outgrew its own memory limit, and the kernel killed it. */
  OUT_OF_MEMORY("OutOfMemory"),
  /** The host is set aside, or had no room for the pod. */
  HOST_UNFIT("HostUnfit"),
  /** The agent sent the signal to stop, or killed the pod, because its time was up. */
  WINDOW_CLOSED("WindowClosed"),
  /** The agent stopped or started again. */
  AGENT_RESTARTED("AgentRestarted"),
  /** The host could not be made ready, or the launcher could not be started. */
  SETUP_FAILED("SetupFailed");

  private final String reason;

  EvictionReason(String reason) {
    this.reason = reason;
  }

  public String reason() {
    return reason;
  }

  public static Optional<EvictionReason> ofReason(@Nullable String reason) {
    return Arrays.stream(values()).filter(each -> each.reason.equals(reason)).findFirst();
  }
}
