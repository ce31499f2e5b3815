package io.nightgrid.bridge.plan;

import io.nightgrid.bridge.socket.RunRequest;
import io.nightgrid.bridge.system.QueuePlace;
import io.nightgrid.bridge.system.QueuedJob;
import java.util.Locale;

/** One write to either system. A job's steps are taken in order, up to the first that fails. */
public sealed interface BridgeStep {
  /** Creates or replaces a loan. */
  record SaveLoan(Loan loan) implements BridgeStep {}

  /** Forgets a job. */
  record DeleteLoan(String jobId) implements BridgeStep {}

  /** Moves a waiting job to the gateway. */
  record Move(QueuedJob job) implements BridgeStep {}

  /** Makes the DynaJob that a script on the gateway has asked for. It begins suspended. */
  record CreateRun(QueuedJob job, Loan loan, String name, RunRequest.Work work)
      implements BridgeStep {}

  /** Lets a DynaJob run, for this start of its batch job. */
  record ResumeRun(QueuedJob job, String name) implements BridgeStep {}

  /** Has a DynaJob checkpoint and leave. */
  record SuspendRun(String name) implements BridgeStep {}

  /** Removes a DynaJob. Its files stay. */
  record DeleteRun(String name) implements BridgeStep {}

  /** Ends a job's run on the gateway, and holds it. */
  record Requeue(QueuedJob job) implements BridgeStep {}

  /** Returns a waiting job to its partition. */
  record HandBack(QueuedJob job, QueuePlace home, boolean release, boolean top)
      implements BridgeStep {}

  /** Replaces a job's comment. */
  record SetComment(QueuedJob job, String comment) implements BridgeStep {}

  /** Says whether the step is a call to the batch system, and not to Kubernetes. */
  default boolean callsBatchSystem() {
    return this instanceof Move
        || this instanceof Requeue
        || this instanceof HandBack
        || this instanceof SetComment;
  }

  /** Says, for the log and the dry run, what the step does. */
  default String describe() {
    if (this instanceof SaveLoan save) {
      return ("record it as " + save.loan().phase() + " " + save.loan().reason()).strip();
    } else if (this instanceof HandBack back) {
      return "return it to "
          + (back.top() ? "the top of " : "its place in ")
          + back.home().partition();
    } else if (this instanceof SetComment set) {
      return "set its comment to " + set.comment();
    }
    return switch (getClass().getSimpleName()) {
      case "Move" -> "move it to the gateway";
      case "Requeue" -> "requeue and hold it";
      case "DeleteLoan" -> "forget it";
      default ->
          getClass().getSimpleName().replace("Run", "").toLowerCase(Locale.ROOT) + " its DynaJob";
    };
  }
}
