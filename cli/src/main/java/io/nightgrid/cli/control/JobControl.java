package io.nightgrid.cli.control;

import io.nightgrid.cli.job.DynaJobView;
import io.nightgrid.cli.shell.Kubectl;
import io.nightgrid.cli.shell.Trees;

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

  JobControl(String done) {
    this.pastTense = done;
  }

  String pastTense() {
    return pastTense;
  }

  PatchDecision decide(DynaJobView job, Kubectl kubectl) {
    return switch (this) {
      case SUSPEND ->
          job.hasEnded() ? ended(job, kubectl) : set(job, "suspend", true, "already suspended");
      case RESUME -> resume(job, kubectl);
      case ACCEPT ->
          job.phase().equals("Pending")
              ? new PatchDecision.Patch(Trees.object().put("suspend", false))
              : resume(job, kubectl);
      case TOP ->
          job.hasEnded() ? ended(job, kubectl) : set(job, "top", true, "already at the top");
      case UNDO_TOP -> set(job, "top", false, "not at the top");
      case STOP -> end(job, "stop");
      case CANCEL -> end(job, "cancel");
      case RETRY -> retry(job, kubectl);
    };
  }

  private static PatchDecision resume(DynaJobView job, Kubectl kubectl) {
    if (job.hasEnded()) {
      return ended(job, kubectl);
    }
    if (job.reason().equals("LimitReached")
        && job.phase().equals("Suspended")
        && !job.spec().path("suspend").asBoolean()) {
      return new PatchDecision.Refused("can't be resumed. " + job.message());
    }
    return isSuspendedByOperator(job) ? requeue(job) : set(job, "suspend", false, "not suspended");
  }

  /** Ending what has ended is no mistake, so that a script can tidy up without looking first. */
  private static PatchDecision end(DynaJobView job, String field) {
    return job.hasEnded()
        ? new PatchDecision.Unchanged("already " + job.phase())
        : set(job, field, true, "already ending");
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
        Trees.object()
            .put("retry", job.spec().path("retry").asInt() + 1)
            .put("stop", false)
            .put("cancel", false)
            .put("suspend", false));
  }

  /** Says whether the operator has put the job to rest until its user has had a look. */
  private static boolean isSuspendedByOperator(DynaJobView job) {
    return job.reason().equals("NoProgress") || job.reason().equals("InputChanged");
  }

  private static PatchDecision set(
      DynaJobView job, String field, boolean value, String ifSoAlready) {
    return job.spec().path(field).asBoolean() == value
        ? new PatchDecision.Unchanged(ifSoAlready)
        : new PatchDecision.Patch(Trees.object().put(field, value));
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
