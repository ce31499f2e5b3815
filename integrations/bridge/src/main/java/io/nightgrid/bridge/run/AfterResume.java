package io.nightgrid.bridge.run;

import io.nightgrid.protocol.report.AttemptOutcome;
import org.jspecify.annotations.Nullable;

/** What a job does once its launchers on the cluster's nodes have ended. */
enum AfterResume {
  DELIVER,
  /** The solver has run and failed, and the job fails with it. */
  FAIL,
  /** The fault may pass, so the job keeps its checkpoint and waits for another start. */
  REQUEUE,
  /** The checkpoint is of no use here. It stays in the store. */
  START_OVER;

  /** A fault that never passes would otherwise keep a job at the top of the queue for ever. */
  static final int MAX_REQUEUES = 3;

  /** The outcome is null if no launcher has reported one. */
  static AfterResume of(@Nullable AttemptOutcome outcome, int failedResumes) {
    if (outcome != null) {
      if (outcome.kind() == AttemptOutcome.Kind.FINISHED) {
        return DELIVER;
      }
      if (outcome.restored() != null
          && (outcome.kind() != AttemptOutcome.Kind.INTERRUPTED || failedResumes >= MAX_REQUEUES)) {
        return FAIL;
      }
      if (outcome.kind() == AttemptOutcome.Kind.FAILED
          || outcome.kind() == AttemptOutcome.Kind.INPUT_CHANGED) {
        return START_OVER;
      }
    }
    return failedResumes < MAX_REQUEUES ? REQUEUE : START_OVER;
  }
}
