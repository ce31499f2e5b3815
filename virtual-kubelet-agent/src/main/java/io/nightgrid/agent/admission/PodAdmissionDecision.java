package io.nightgrid.agent.admission;

import io.nightgrid.protocol.order.RunOrder;
import io.nightgrid.protocol.report.EvictionReason;

/** What to do with a pod that has just been bound to this node. */
public sealed interface PodAdmissionDecision {
  /** Run it. */
  record Start(RunOrder order, long memoryLimitBytes) implements PodAdmissionDecision {}

  /** The operator ordered it, but it can't run. Failing it lets the job go elsewhere. */
  record Fail(EvictionReason reason, String message) implements PodAdmissionDecision {}

  /** It isn't the operator's. It stays Pending, since its controller would replace a failed pod. */
  record Ignore(String message) implements PodAdmissionDecision {}
}
