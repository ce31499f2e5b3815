package io.nightgrid.agent.admission;

import io.nightgrid.protocol.order.RunOrder;
import io.nightgrid.protocol.report.EvictionReason;

/** What to do with a pod that has just been bound to this node. */
public sealed interface PodAdmissionDecision {
  /** The pod may run. */
  record Start(RunOrder order, long memoryLimitBytes) implements PodAdmissionDecision {}

  /** The operator ordered the pod, but it can't run. Failing the pod lets the job go elsewhere. */
  record Fail(EvictionReason reason, String message) implements PodAdmissionDecision {}

  /** A foreign pod stays Pending, since its controller would replace a failed one. */
  record Ignore(String message) implements PodAdmissionDecision {}
}
