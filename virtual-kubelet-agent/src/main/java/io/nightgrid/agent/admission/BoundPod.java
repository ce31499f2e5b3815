package io.nightgrid.agent.admission;

import io.nightgrid.order.SignedOrder;
import java.time.Duration;
import org.jspecify.annotations.Nullable;

/**
 * All that the agent knows of an unfinished pod that is bound to its node.
 *
 * @param wasRunning whether its status says that it has been started
 * @param deletionGrace set once the pod is being deleted
 */
public record BoundPod(
    String uid,
    String namespace,
    String name,
    @Nullable SignedOrder order,
    boolean wasRunning,
    @Nullable Duration deletionGrace) {

  public String fullName() {
    return namespace + "/" + name;
  }
}
