package io.nightgrid.operator.planner;

import io.nightgrid.common.Comparables;
import io.nightgrid.scheduler.findings.JobReview;
import io.nightgrid.scheduler.model.job.JobId;
import io.nightgrid.scheduler.model.job.SchedulingDecision;
import io.nightgrid.scheduler.model.plan.SchedulingPlan;
import java.time.Instant;
import java.util.Map;
import java.util.Optional;

/** The outcome of one planning cycle, as reconcilers read it. It never changes. */
public record PublishedPlan(
    SchedulingPlan plan, Map<JobId, AssumedPlacements.Assumption> assumptions, JobReview review) {

  /** A start is given only to the version of the job that it was assumed for. */
  public Optional<SchedulingDecision> decisionFor(JobId job, String version) {
    AssumedPlacements.Assumption assumption = assumptions.get(job);
    if (assumption != null && assumption.version().equals(version)) {
      return Optional.of(assumption.start());
    }
    return Optional.ofNullable(plan.jobs().get(job))
        .filter(decision -> !(decision instanceof SchedulingDecision.Start));
  }

  Instant replanAt() {
    return assumptions.values().stream()
        .map(assumption -> assumption.start().placement().startBy())
        .reduce(plan.replanAt(), Comparables::min);
  }
}
