package io.nightgrid.launcher.attempt;

import io.nightgrid.common.Comparables;
import io.nightgrid.launcher.attempt.host.HostWorker;
import io.nightgrid.launcher.attempt.status.FailureClassifier;
import io.nightgrid.launcher.attempt.status.StopSignal;
import io.nightgrid.launcher.process.ChildProcessTracker;
import io.nightgrid.protocol.order.RunOrder;
import io.nightgrid.protocol.report.AttemptOutcome;
import io.nightgrid.storage.job.JobSetupException;
import java.io.IOException;
import java.nio.file.Path;
import java.time.Duration;

/** What a launcher does in its attempt, as the gang's leader or as a follower. */
public interface LauncherRole {
  static LauncherRole of(
      RunOrder order, Path scratch, ChildProcessTracker processes, StopSignal stop)
      throws IOException, JobSetupException {
    try {
      var host = new HostWorker(order, scratch, processes);
      return order.isLeader()
          ? new LeaderRole(order, host, stop)
          : new FollowerRole(order, host, stop);
    } catch (JobSetupException e) {
      throw FailureClassifier.failUnlessCheckpointed(e, order.job().knownCheckpoint() > 0);
    }
  }

  /** Returns the part of a checkpoint slot that is kept back for ending processes and reporting. */
  static Duration shutdownMargin(Duration slotLength) {
    return Comparables.min(slotLength.dividedBy(5), Duration.ofSeconds(4));
  }

  /**
   * Runs until the attempt ends. Once a stop is requested this returns within the order's slot
   * length, whatever the solver, the store and the other hosts do.
   */
  AttemptOutcome run();

  /** Called last, when this host's processes have ended and its outcome is written. */
  default void cleanUp() {}
}
