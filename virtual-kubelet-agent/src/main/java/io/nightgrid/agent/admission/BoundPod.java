package io.nightgrid.agent.admission;

import io.nightgrid.protocol.order.SignedRunOrder;
import java.time.Duration;
import java.util.Map;
import org.jspecify.annotations.Nullable;

/**
 * All that the agent knows of an unfinished pod that is bound to its node.
 *
 * @param wasRunning whether its status says that it has been started
 * @param deletionGrace set once the pod is being deleted
 * @param secrets variables for the launcher alone; only those of {@code OrderSecrets} are passed on
 */
public record BoundPod(
    String uid,
    String namespace,
    String name,
    @Nullable SignedRunOrder order,
    boolean wasRunning,
    @Nullable Duration deletionGrace,
    Map<String, String> secrets) {

  public BoundPod {
    secrets = Map.copyOf(secrets);
  }

  public BoundPod(
      String uid,
      String namespace,
      String name,
      @Nullable SignedRunOrder order,
      boolean wasRunning,
      @Nullable Duration deletionGrace) {
    this(uid, namespace, name, order, wasRunning, deletionGrace, Map.of());
  }

  @Override
  public String toString() {
    return fullName();
  }

  public String fullName() {
    return namespace + "/" + name;
  }
}
