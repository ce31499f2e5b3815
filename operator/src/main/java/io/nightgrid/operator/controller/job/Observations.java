package io.nightgrid.operator.controller.job;

import io.nightgrid.api.v1alpha1.DynaJob;
import io.nightgrid.core.lifecycle.JobState;
import io.nightgrid.core.lifecycle.Observation;
import io.nightgrid.core.model.JobId;
import io.nightgrid.operator.cluster.JobPods;
import io.nightgrid.operator.cluster.Specs;
import io.nightgrid.operator.planner.Planner;
import io.nightgrid.operator.progress.ProgressPoller;
import io.nightgrid.protocol.order.JobOrder.Checkpointing.Mode;
import jakarta.inject.Singleton;
import java.util.Optional;
import org.jspecify.annotations.Nullable;

/** Gathers what is known of one job, from memory alone. */
@Singleton
final class Observations {
  private final Planner planner;
  private final JobPods pods;
  private final ProgressPoller progress;
  private final Origins origins;

  Observations(Planner planner, JobPods pods, ProgressPoller progress, Origins origins) {
    this.planner = planner;
    this.pods = pods;
    this.progress = progress;
    this.origins = origins;
  }

  /** Has the job's progress polled while its solver runs, and no longer. */
  void follow(JobId id, JobState state) {
    state
        .activeAttempt()
        .filter(attempt -> attempt.startedAt() != null)
        .ifPresentOrElse(attempt -> progress.follow(id, attempt), () -> progress.forget(id));
  }

  /** Returns nothing until the planner has started, before which no job may be touched. */
  Optional<Observation> of(DynaJob job, JobState state, @Nullable String refusal) {
    JobId id = Specs.id(job);
    return planner
        .decisions()
        .map(
            decisions ->
                new Observation(
                    id,
                    Specs.requests(job.getSpec()),
                    Specs.checkpointing(job.getSpec()).mode() == Mode.SELF,
                    JobStatuses.edited(job),
                    decisions.verdict(id, job.getMetadata().getResourceVersion()).orElse(null),
                    pods.of(id),
                    progress.latest(id, state.attemptCount()).orElse(null),
                    refusal,
                    origins.of(job, state).orElse(null)));
  }
}
