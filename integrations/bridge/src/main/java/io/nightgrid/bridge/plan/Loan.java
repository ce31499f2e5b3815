package io.nightgrid.bridge.plan;

import io.nightgrid.bridge.system.QueuePlace;
import io.nightgrid.bridge.system.QueuedJob;
import java.time.Instant;

/**
 * What the bridge must remember of a job that it has moved. It is kept in a ConfigMap, and written
 * before the step that it describes. A job's own fields won't do, since its user can edit them.
 *
 * @param since when the phase began
 * @param checkpoint the number of the job's newest checkpoint when it was borrowed
 * @param reason why it is handed back
 * @param notBefore when a returned job may be borrowed again
 */
public record Loan(
    int version,
    String jobId,
    String user,
    Phase phase,
    Instant since,
    QueuePlace home,
    int ranks,
    int checkpoint,
    String reason,
    Instant notBefore) {
  public static final int VERSION = 1;

  /** The phases, in their order. */
  public enum Phase {
    BORROWED,
    /** Its DynaJob is asked to checkpoint and leave. */
    STOPPING,
    /** The bridge requeues and holds it, so the hold is the bridge's to lift. */
    REQUEUED,
    /** It waits in its own partition, and its DynaJob stays suspended. */
    RETURNED
  }

  static Loan of(QueuedJob job, QueuePlace home, int checkpoint, Instant now) {
    return new Loan(
        VERSION,
        job.id(),
        job.user(),
        Phase.BORROWED,
        now,
        home,
        job.size().ranks(),
        checkpoint,
        "",
        now);
  }

  public Loan stopping(String why, Instant now) {
    return new Loan(
        VERSION, jobId, user, Phase.STOPPING, now, home, ranks, checkpoint, why, notBefore);
  }

  Loan requeued() {
    return new Loan(
        VERSION, jobId, user, Phase.REQUEUED, since, home, ranks, checkpoint, reason, notBefore);
  }

  Loan returned(Instant now, Instant next) {
    return new Loan(
        VERSION, jobId, user, Phase.RETURNED, now, home, ranks, checkpoint, reason, next);
  }
}
