package io.nightgrid.launcher.attempt;

import io.nightgrid.launcher.JobException;
import io.nightgrid.launcher.mpi.Processes;
import io.nightgrid.protocol.order.RunOrder;
import io.nightgrid.protocol.report.AttemptOutcome;
import java.io.IOException;
import java.nio.file.Path;

/** A launcher's part in its attempt: leader or follower. */
public interface Role {
  static Role of(RunOrder order, Path scratch, Processes processes, StopSignal stop)
      throws IOException, JobException {
    try {
      var host = new Host(order, scratch, processes);
      return order.isLeader() ? new Leader(order, host, stop) : new Follower(order, host, stop);
    } catch (JobException e) {
      throw Blame.onHost(e, order.job().knownCheckpoint() > 0);
    }
  }

  /**
   * Plays the part to its end. Once a stop is requested this returns within the order's slot
   * length, whatever the solver, the store and the other hosts do.
   */
  AttemptOutcome play();

  /** Called last, when this host's processes have ended and its outcome is written. */
  void leave();
}
