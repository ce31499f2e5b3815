package io.nightgrid.operator.controller.job;

import io.nightgrid.api.v1alpha1.DynaJob;
import io.nightgrid.operator.cache.JobPodCache;
import io.nightgrid.operator.mapping.SpecMapper;
import io.nightgrid.operator.planner.PlannerLoop;
import io.nightgrid.operator.progress.LauncherProgressPoller;
import io.nightgrid.protocol.order.JobOrder.Checkpointing.Mode;
import io.nightgrid.scheduler.lifecycle.JobObservation;
import io.nightgrid.scheduler.lifecycle.state.JobState;
import io.nightgrid.scheduler.model.job.JobId;
import jakarta.inject.Singleton;
import java.util.Optional;
import org.jspecify.annotations.Nullable;

/** Gathers one job's pods, progress and scheduling decision, with no API call. */
@Singleton
final class JobObserver {
  private final PlannerLoop planner;
  private final JobPodCache pods;
  private final LauncherProgressPoller progress;
  private final RestartSourceResolver restartSources;

  JobObserver(
      PlannerLoop planner,
      JobPodCache pods,
      LauncherProgressPoller progress,
      RestartSourceResolver restartSources) {
    this.planner = planner;
    this.pods = pods;
    this.progress = progress;
    this.restartSources = restartSources;
  }

  /** Polls the job's progress while its solver runs, and stops polling otherwise. */
  void updatePolling(JobId id, JobState state) {
    state
        .activeAttempt()
        .filter(attempt -> attempt.startedAt() != null)
        .ifPresentOrElse(
            attempt -> progress.startPolling(id, attempt), () -> progress.stopPolling(id));
  }

  /** Returns nothing until the planner has started, before which no job may be touched. */
  Optional<JobObservation> observe(DynaJob job, JobState state, @Nullable String refusal) {
    JobId id = SpecMapper.id(job);
    return planner
        .published()
        .map(
            plan ->
                new JobObservation(
                    id,
                    SpecMapper.controls(job.getSpec()),
                    SpecMapper.checkpointing(job.getSpec()).mode() == Mode.SELF,
                    JobStatusBuilder.edited(job),
                    plan.decisionFor(id, job.getMetadata().getResourceVersion()).orElse(null),
                    pods.of(id),
                    progress.latest(id, state.attemptCount()).orElse(null),
                    refusal,
                    restartSources.resolve(job, state).orElse(null)));
  }
}
