package io.nightgrid.agent.admission;

import io.nightgrid.protocol.order.RunOrder;
import io.nightgrid.protocol.order.SignedRunOrder;
import io.nightgrid.protocol.wire.WireFormatException;
import java.security.PublicKey;
import java.time.Duration;
import java.util.List;
import java.util.Map;
import org.jspecify.annotations.Nullable;

/**
 * All that the agent knows of an unfinished pod that is bound to its node.
 *
 * @param wasRunning whether its status says that it has been started
 * @param deletionGrace set once the pod is being deleted
 * @param secrets variables for the launcher alone; only those of {@code OrderSecretVariables} are
 *     passed on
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

  public BoundPod withSecrets(Map<String, String> values) {
    return new BoundPod(uid, namespace, name, order, wasRunning, deletionGrace, values);
  }

  /** Returns the pod's order if one of the keys signed it for this pod on the given node. */
  public RunOrder verifiedOrder(String node, List<PublicKey> keys) throws WireFormatException {
    if (order == null) {
      throw new WireFormatException("The pod has no run order.");
    }
    RunOrder verified = order.verify(keys);
    RunOrder.Target target = verified.target();
    if (!target.node().equals(node)
        || !target.namespace().equals(namespace)
        || !target.pod().equals(name)) {
      throw new WireFormatException("The run order was made for another pod or node.");
    }
    return verified;
  }

  /** Leaves out the secrets, since pods are logged. */
  @Override
  public String toString() {
    return namespace + "/" + name;
  }
}
