package io.nightgrid.scheduler.lifecycle;

import io.nightgrid.protocol.report.AttemptOutcome;
import io.nightgrid.protocol.report.EvictionReason;
import io.nightgrid.scheduler.lifecycle.state.TerminationReason;
import org.jspecify.annotations.Nullable;

/**
 * One of a job's pods, as last seen.
 *
 * @param deleting whether the pod is marked for deletion
 * @param gone whether the pod has been removed from the API server
 * @param eviction why its agent ended or refused the pod
 * @param message the agent's message, or empty
 * @param container what only a real kubelet's pod has
 */
public record ObservedGangPod(
    Identity id,
    Phase phase,
    boolean deleting,
    boolean gone,
    @Nullable EvictionReason eviction,
    String message,
    @Nullable AttemptOutcome outcome,
    Container container) {

  public boolean ended() {
    return gone || phase == Phase.SUCCEEDED || phase == Phase.FAILED;
  }

  boolean endedFor(TerminationReason reason) {
    Disruption disruption = container.disruption();
    return (eviction != null && TerminationReason.of(eviction) == reason)
        || (disruption != null && disruption.cause() == reason);
  }

  public ObservedGangPod asGone() {
    return new ObservedGangPod(id, phase, deleting, true, eviction, message, outcome, container);
  }

  /** Identifies a pod within its job. The leader has index 0. */
  public record Identity(String name, int attempt, int index, String host) {}

  /** What a real kubelet reports of a pod. The address is empty until the pod has one. */
  public record Container(String address, @Nullable Disruption disruption) {
    public static final Container NONE = new Container("", null);
  }

  /** An eviction or a failure in Kubernetes that ends the attempt. */
  public record Disruption(TerminationReason cause, String message) {}

  /** A pod's phase. */
  public enum Phase {
    PENDING,
    RUNNING,
    SUCCEEDED,
    FAILED
  }
}
