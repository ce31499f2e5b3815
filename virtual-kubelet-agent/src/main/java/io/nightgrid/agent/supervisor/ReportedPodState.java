package io.nightgrid.agent.supervisor;

import io.nightgrid.protocol.report.EvictionReason;
import java.time.Instant;
import org.jspecify.annotations.Nullable;

/** The state of a pod, as the agent reports it to the cluster. */
public sealed interface ReportedPodState {
  /** The pod isn't the operator's, and will never run. */
  record Ignored(String message) implements ReportedPodState {}

  /** The pod has processes or files on the host. */
  record Running(Instant startedAt) implements ReportedPodState {}

  /**
   * The pod will never run again. Nothing of it is left, unless the host is quarantined for that.
   *
   * @param outcome the launcher's termination message
   * @param cause set if it was the agent that ended the pod
   */
  record Ended(
      Instant startedAt,
      Instant finishedAt,
      int exitCode,
      @Nullable String outcome,
      @Nullable Cause cause)
      implements ReportedPodState {}

  /** Why the agent ended a pod, or didn't start it. */
  record Cause(EvictionReason reason, String message) {}
}
