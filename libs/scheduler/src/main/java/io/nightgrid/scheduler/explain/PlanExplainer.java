package io.nightgrid.scheduler.explain;

import io.nightgrid.common.Comparables;
import io.nightgrid.protocol.explain.DesktopExplanation;
import io.nightgrid.protocol.explain.JobExplanation;
import io.nightgrid.scheduler.model.job.JobId;
import io.nightgrid.scheduler.model.job.SchedulingDecision;
import io.nightgrid.scheduler.model.job.SchedulingDecision.Wait;
import io.nightgrid.scheduler.model.job.WaitingJob;
import io.nightgrid.scheduler.model.site.ApiValueFormat;
import io.nightgrid.scheduler.placement.PlacementResult;
import java.time.Instant;
import java.util.Comparator;
import java.util.List;
import java.util.Map;
import org.jspecify.annotations.Nullable;

/** Answers {@code kubectl nightgrid why} for the jobs and desktops of one plan. Not thread-safe. */
public final class PlanExplainer {
  private final SchedulingCycleTrace cycle;
  private @Nullable Map<JobId, Instant> starts;

  public PlanExplainer(SchedulingCycleTrace cycle) {
    this.cycle = cycle;
  }

  /** Explains a job. The given reason and message apply unless the plan makes the job wait. */
  public JobExplanation job(JobId id, int ranks, String phase, String reason, String message) {
    SchedulingDecision decision = cycle.plan().jobs().get(id);
    List<PlacementResult> results = cycle.results();
    int index = results.stream().map(PlacementResult::id).toList().indexOf(id);
    StartEstimate estimate;
    if (index >= 0) {
      estimate = estimateStart(results.get(index), decision);
    } else {
      estimate = decision instanceof Wait ? heldBack(id) : new StartEstimate(null, "");
    }
    return new JobExplanation(
        JobExplanation.VERSION,
        cycle.now(),
        phase,
        decision instanceof Wait wait ? ApiValueFormat.of(wait.reason()) : reason,
        decision instanceof Wait wait ? wait.message() : message,
        index < 0
            ? null
            : new JobExplanation.QueuePosition(
                index + 1, results.size(), results.get(index).job().queueName()),
        ranks,
        index < 0 ? List.of() : UnmetRequirementExplainer.of(cycle, index),
        estimate.start(),
        estimate.basis());
  }

  public DesktopExplanation desktop(String name) {
    return DesktopStateExplainer.of(cycle, name);
  }

  private StartEstimate heldBack(JobId id) {
    return cycle.snapshot().waiting().stream()
        .filter(job -> job.id().equals(id))
        .filter(job -> !cycle.snapshot().findings().holds().containsKey(id))
        .flatMap(WaitingJob::holdEnds)
        .filter(cycle.now()::isBefore)
        .max(Comparator.naturalOrder())
        .map(until -> new StartEstimate(until, "It joins the queue then."))
        .orElse(new StartEstimate(null, "It is offered no hosts while that reason holds."));
  }

  private StartEstimate estimateStart(
      PlacementResult result, @Nullable SchedulingDecision decision) {
    Instant now = cycle.now();
    if (result.kind() == PlacementResult.Kind.PLACED) {
      return new StartEstimate(now, "Its hosts have been chosen.");
    }
    if (result.kind() == PlacementResult.Kind.HELD
        || (decision instanceof Wait wait && wait.reason().needsIntervention())) {
      return new StartEstimate(
          null, "It can't start while that reason holds, whatever hosts are free.");
    }
    if (result.reservedFrom() != null) {
      return new StartEstimate(
          Comparables.max(now, result.reservedFrom()),
          "The hosts that are reserved for it should be free by then.");
    }
    if (starts == null) {
      starts = StartTimeEstimator.starts(cycle);
    }
    // The estimate is coarser than the plan, so it may find capacity now where there is none.
    Instant start = starts.get(result.id());
    return start != null && start.isAfter(now)
        ? new StartEstimate(
            start,
            "That is if the jobs ahead take the time that they state, nothing passes it, and owners stay away.")
        : new StartEstimate(
            null,
            "Nobody knows when enough hosts come free: that is up to their owners or administrators, or to jobs that state no spec.runTime.");
  }

  private record StartEstimate(@Nullable Instant start, String basis) {}
}
