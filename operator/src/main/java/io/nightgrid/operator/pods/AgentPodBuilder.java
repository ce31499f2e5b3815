package io.nightgrid.operator.pods;

import io.fabric8.kubernetes.api.model.Pod;
import io.nightgrid.api.v1alpha1.DynaJob;
import io.nightgrid.protocol.metadata.NodeMetadataKeys;
import io.nightgrid.protocol.order.RunOrder;
import java.security.PrivateKey;

/** Builds the pods that agents run. They are bound from the start. */
final class AgentPodBuilder {
  /** A pod must name an image. An agent pulls none, and nothing can resolve this one. */
  private static final String NO_IMAGE = "nightgrid.invalid/run-by-agent";

  private AgentPodBuilder() {}

  static Pod of(DynaJob job, RunOrder order, PrivateKey key) {
    return JobPodTemplate.pod(job, order, NodeMetadataKeys.AGENT_TAINT)
        .editSpec()
        .withNodeName(order.target().node())
        .withContainers(JobPodTemplate.launcher(job, order, key).withImage(NO_IMAGE).build())
        .endSpec()
        .build();
  }
}
