package io.nightgrid.protocol.report;

import java.util.Arrays;
import java.util.Optional;
import org.jspecify.annotations.Nullable;

/**
 * Why an agent ended a pod, or failed it without starting it: the pod's {@code status.reason}. A
 * pod whose launcher exited by itself, or was deleted and left in time, has none.
 */
public enum EvictionReason {
  /** The owner came back, or had before the pod could start. */
  OWNER_RETURNED("OwnerReturned"),
  /** The host stopped meeting another criterion, or had no room for the pod. */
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
