package io.nightgrid.agent.kube;

import io.fabric8.kubernetes.api.model.Node;
import io.fabric8.kubernetes.api.model.OwnerReferenceBuilder;
import io.fabric8.kubernetes.api.model.coordination.v1.Lease;
import io.fabric8.kubernetes.api.model.coordination.v1.LeaseBuilder;
import io.fabric8.kubernetes.client.KubernetesClient;
import io.fabric8.kubernetes.client.KubernetesClientException;
import java.time.Duration;
import java.time.ZoneOffset;
import java.time.ZonedDateTime;
import java.util.concurrent.ThreadLocalRandom;
import org.jspecify.annotations.Nullable;

/** Renews the Node's Lease: one request for each beat, while all is well. */
final class Heartbeat {
  private static final String NAMESPACE = "kube-node-lease";

  private final KubernetesClient client;
  private final Duration interval;
  private final ApiErrors errors = new ApiErrors("renew the Lease");
  private @Nullable Lease held;

  Heartbeat(KubernetesClient client, Duration interval) {
    this.client = client;
    this.interval = interval;
  }

  /**
   * Returns the time until the next beat. It varies, so that agents started together drift apart.
   */
  Duration beat(Node node) {
    try {
      held = renew(node);
      errors.succeeded();
    } catch (KubernetesClientException e) {
      held = null;
      errors.failed(e);
    }
    return interval.multipliedBy(ThreadLocalRandom.current().nextInt(95, 101)).dividedBy(100);
  }

  private Lease renew(Node node) {
    String name = node.getMetadata().getName();
    var leases = client.leases().inNamespace(NAMESPACE);
    Lease old = held == null ? leases.withName(name).get() : held;
    Lease next =
        (old == null ? new LeaseBuilder() : new LeaseBuilder(old))
            .editOrNewMetadata()
            .withName(name)
            .withNamespace(NAMESPACE)
            .withOwnerReferences(
                new OwnerReferenceBuilder()
                    .withApiVersion("v1")
                    .withKind("Node")
                    .withName(name)
                    .withUid(node.getMetadata().getUid())
                    .build())
            .endMetadata()
            .withNewSpec()
            .withHolderIdentity(name)
            .withLeaseDurationSeconds((int) Math.ceil(interval.toMillis() * 4 / 1000.0))
            .withRenewTime(ZonedDateTime.now(ZoneOffset.UTC))
            .endSpec()
            .build();
    return old == null ? leases.resource(next).create() : leases.resource(next).update();
  }
}
