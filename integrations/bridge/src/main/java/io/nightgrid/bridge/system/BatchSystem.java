package io.nightgrid.bridge.system;

import io.nightgrid.batch.process.UnixIdentity;
import java.util.List;
import java.util.Map;
import java.util.Optional;

/**
 * What the bridge asks of Slurm or LSF. A call that fails throws a {@link BridgeException}, and may
 * have taken effect. Every call may be repeated.
 */
public interface BatchSystem {
  /** Returns all jobs that have not ended, the waiting ones in the queue's order, in one call. */
  List<QueuedJob> jobs();

  /** Returns one job that has not ended. Its own user may ask. */
  Optional<QueuedJob> job(String id);

  String script(QueuedJob job);

  /** Returns the user and the primary group that the job has in the batch system. */
  UnixIdentity identity(QueuedJob job);

  /** Moves a waiting job to the gateway. It fails, and changes nothing, if the job has started. */
  void moveToGateway(QueuedJob job);

  /** Ends a job's run on the gateway and holds the job. One that has ended stays so. */
  void requeueHeld(QueuedJob job);

  /** Has a running job wait for a new start where it is. Its own user may do this. */
  void requeue(QueuedJob job);

  /**
   * Returns a waiting job to its place, and makes it no later than it was.
   *
   * @param release whether {@link #requeueHeld} has held it
   * @param top whether it goes ahead of all others
   */
  void handBack(QueuedJob job, QueuePlace home, boolean release, boolean top);

  void setComment(QueuedJob job, String comment);

  /** Returns what is wrong with the batch system's set-up, each with its remedy. */
  List<String> problems();

  /** Describes, from its variables, the job inside which this process runs; empty outside one. */
  Optional<JobAllocation> allocation(Map<String, String> environment);
}
