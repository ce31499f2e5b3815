package io.nightgrid.cli.control;

import io.nightgrid.api.v1alpha1.DynaJobSpec;
import io.nightgrid.cli.job.DynaJobView;
import io.nightgrid.kubectl.ApiJson;
import io.nightgrid.kubectl.Kubectl;

/** What each verb does to a job's spec. The same edit in Git has the same effect. */
enum JobControl {
  SUSPEND("suspended"),
  RESUME("resumed"),
  ACCEPT("resumed with its inputs as they are"),
  TOP("moved to the top"),
  UNDO_TOP("moved back to its place"),
  STOP("asked to stop"),
  RETRY("queued again"),
  CANCEL("cancelled");

  private final String pastTense;

  JobControl(String pastTense) {
    this.pastTense = pastTense;
  }

  String pastTense() {
    return pastTense;
  }

  PatchDecision decide(DynaJobView job, Kubectl kubectl) {
    DynaJobSpec spec = job.spec();
    return switch (this) {
      case SUSPEND ->
          job.hasEnded()
              ? ended(job, kubectl)
              : set("suspend", spec.suspend(), true, "already suspended");
      case RESUME -> resume(job, kubectl);
      case ACCEPT ->
          job.phase().equals("Pending")
              ? new PatchDecision.Patch(ApiJson.object().put("suspend", false))
              : resume(job, kubectl);
      case TOP ->
          job.hasEnded() ? ended(job, kubectl) : set("top", spec.top(), true, "already at the top");
      case UNDO_TOP -> set("top", spec.top(), false, "not at the top");
      case STOP -> end(job, "stop", spec.stop());
      case CANCEL -> end(job, "cancel", spec.cancel());
      case RETRY -> retry(job, kubectl);
    };
  }

  private static PatchDecision resume(DynaJobView job, Kubectl kubectl) {
    if (job.hasEnded()) {
      return ended(job, kubectl);
    }
    if (job.reason().equals("LimitReached")
        && job.phase().equals("Suspended")
        && !job.spec().suspend()) {
      return new PatchDecision.Refused("can't be resumed. " + job.message());
    }
    return isSuspendedByOperator(job)
        ? requeue(job)
        : set("suspend", job.spec().suspend(), false, "not suspended");
  }

  /** Ending a job that has ended is no error, so that a script can clean up without checking. */
  private static PatchDecision end(DynaJobView job, String field, boolean current) {
    return job.hasEnded()
        ? new PatchDecision.Unchanged("already " + job.phase())
        : set(field, current, true, "already ending");
  }

  private static PatchDecision retry(DynaJobView job, Kubectl kubectl) {
    if (job.succeeded()) {
      return ended(job, kubectl);
    }
    return job.hasEnded() || isSuspendedByOperator(job) || job.reason().equals("BackingOff")
        ? requeue(job)
        : new PatchDecision.Refused(
            "is %s. Only a job that has failed, stopped or been cancelled can be retried."
                .formatted(job.phase()));
  }

  private static PatchDecision requeue(DynaJobView job) {
    return new PatchDecision.Patch(
        ApiJson.object()
            .put("retry", job.spec().retry() + 1)
            .put("stop", false)
            .put("cancel", false)
            .put("suspend", false));
  }

  /** Says whether the operator has suspended the job until its user intervenes. */
  private static boolean isSuspendedByOperator(DynaJobView job) {
    return job.reason().equals("NoProgress") || job.reason().equals("InputChanged");
  }

  private static PatchDecision set(
      String field, boolean current, boolean value, String whyUnchanged) {
    return current == value
        ? new PatchDecision.Unchanged(whyUnchanged)
        : new PatchDecision.Patch(ApiJson.object().put(field, value));
  }

  private static PatchDecision ended(DynaJobView job, Kubectl kubectl) {
    return new PatchDecision.Refused(
        job.succeeded()
            ? "has succeeded. To go on from its last dump: "
                + kubectl.suggest("nightgrid submit --restart-from " + job.name())
            : "has ended as %s. To run it again: %s"
                .formatted(job.phase(), kubectl.suggest("nightgrid retry " + job.name())));
  }
}
