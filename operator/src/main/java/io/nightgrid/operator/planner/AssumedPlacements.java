package io.nightgrid.operator.planner;

import io.nightgrid.scheduler.model.job.ActiveJob;
import io.nightgrid.scheduler.model.job.JobId;
import io.nightgrid.scheduler.model.job.SchedulingDecision;
import io.nightgrid.scheduler.model.job.WaitingJob;
import io.nightgrid.scheduler.model.plan.SchedulingPlan;
import java.time.Instant;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;

/**
 * The starts that have been decided and don't show in the cache yet.
 *
 * <p>An assumption holds for one version of its job, and the reconciler stores the attempt on the
 * condition that the job still has that version. Once the cache shows any other version, the
 * attempt is either stored or can never be, so the assumption is dropped. No write has to be
 * confirmed or undone.
 */
final class AssumedPlacements {
  private final Map<JobId, Assumption> assumptions = new HashMap<>();

  /** Drops obsolete and expired assumptions, and sorts the jobs into waiting and active. */
  Jobs reconcile(List<PlannerJobView> jobs, Instant now) {
    var open = new HashMap<JobId, Assumption>();
    var queue = new Jobs(new ArrayList<>(), new ArrayList<>());
    for (PlannerJobView job : jobs) {
      Assumption assumption = assumptions.get(job.id());
      if (job.active() != null) {
        queue.active().add(job.active());
      } else if (job.waiting() != null
          && assumption != null
          && assumption.holds(job.version(), now)) {
        open.put(job.id(), assumption);
        queue.active().add(job.waiting().started(assumption.start()));
      } else if (job.waiting() != null) {
        queue.waiting().add(job.waiting());
      }
    }
    assumptions.clear();
    assumptions.putAll(open);
    return queue;
  }

  Map<JobId, Assumption> assume(List<PlannerJobView> jobs, SchedulingPlan plan) {
    for (PlannerJobView job : jobs) {
      if (plan.jobs().get(job.id()) instanceof SchedulingDecision.Start start) {
        assumptions.put(job.id(), new Assumption(job.version(), start));
      }
    }
    return Map.copyOf(assumptions);
  }

  /** The jobs to plan for. A job with an assumed placement is among the active ones. */
  record Jobs(List<WaitingJob> waiting, List<ActiveJob> active) {}

  /** A start, and the version of the job for which it was decided. */
  record Assumption(String version, SchedulingDecision.Start start) {
    boolean holds(String currentVersion, Instant now) {
      return version.equals(currentVersion) && now.isBefore(start.placement().startBy());
    }
  }
}
