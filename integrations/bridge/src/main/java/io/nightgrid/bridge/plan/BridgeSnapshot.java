package io.nightgrid.bridge.plan;

import io.nightgrid.bridge.config.BridgeConfig;
import io.nightgrid.bridge.line.OptInScript;
import io.nightgrid.bridge.line.SiteSolver;
import io.nightgrid.bridge.socket.RunRequest;
import io.nightgrid.bridge.system.QueuedJob;
import java.time.Instant;
import java.util.List;
import java.util.Map;
import java.util.TreeMap;

/**
 * Both systems at one moment. The maps go by the batch job's id.
 *
 * @param jobs in the queue's order
 * @param requests those that the jobs' own users have sent since the last pass
 * @param scripts those that have been read so far
 */
public record BridgeSnapshot(
    Instant now,
    Map<String, QueuedJob> jobs,
    Map<String, Loan> loans,
    Map<String, DesktopRun> runs,
    Map<String, RunRequest> requests,
    Map<String, OptInScript> scripts,
    List<SiteSolver> solvers,
    FreeDesktops free) {

  /**
   * Returns a snapshot whose plan hands borrowed jobs back without the API server. A gang that may
   * still compute is left out until its job's time limit is near, so that no job runs in two
   * places.
   */
  public BridgeSnapshot duringOutage(
      BridgeConfig config, Instant time, Map<String, QueuedJob> queue, Map<String, Loan> known) {
    var loansToHandBack = new TreeMap<String, Loan>();
    var runsToHandBack = new TreeMap<String, DesktopRun>();
    for (Loan loan : known.values()) {
      QueuedJob job = queue.get(loan.jobId());
      DesktopRun run = runs.get(loan.jobId());
      boolean mayStillRun =
          job != null
              && run != null
              && run.belongsTo(job)
              && run.mayRunAt(time)
              && !run.suspendRequested()
              && !job.endsWithin(config.times().stopMargin(), time);
      if (!mayStillRun) {
        loansToHandBack.put(
            loan.jobId(),
            loan.phase() == Loan.Phase.BORROWED
                ? loan.stopping("Nightgrid's server does not answer", time)
                : loan);
        if (run != null) {
          runsToHandBack.put(loan.jobId(), run.asSuspended());
        }
      }
    }
    return new BridgeSnapshot(
        time,
        queue,
        loansToHandBack,
        runsToHandBack,
        Map.of(),
        Map.of(),
        solvers,
        new FreeDesktops(List.of(), false));
  }
}
