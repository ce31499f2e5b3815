package io.nightgrid.operator.controller.job;

import io.nightgrid.api.v1alpha1.DynaJob;
import io.nightgrid.operator.cache.JobPodCache;
import io.nightgrid.operator.cache.ResourceCaches;
import io.nightgrid.operator.mapping.KnownJobMapper;
import io.nightgrid.operator.mapping.NodeMapper;
import io.nightgrid.operator.mapping.SpecMapper;
import io.nightgrid.operator.planner.PlannerLoop;
import io.nightgrid.operator.planner.PublishedPlan;
import io.nightgrid.operator.progress.LauncherProgressPoller;
import io.nightgrid.protocol.order.JobOrder.Checkpointing.Mode;
import io.nightgrid.scheduler.findings.JobReview;
import io.nightgrid.scheduler.lifecycle.JobObservation;
import io.nightgrid.scheduler.lifecycle.ObservedGangPod;
import io.nightgrid.scheduler.lifecycle.state.JobState;
import io.nightgrid.scheduler.model.job.JobDependency;
import io.nightgrid.scheduler.model.job.JobId;
import jakarta.inject.Singleton;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.stream.Collectors;
import org.jspecify.annotations.Nullable;

/** Gathers one job's pods, progress and scheduling decision, with no API call. */
@Singleton
final class JobObserver {
  private final ResourceCaches caches;
  private final PlannerLoop planner;
  private final JobPodCache pods;
  private final LauncherProgressPoller progress;
  private final RestartSourceResolver restartSources;

  JobObserver(
      ResourceCaches caches,
      PlannerLoop planner,
      JobPodCache pods,
      LauncherProgressPoller progress,
      RestartSourceResolver restartSources) {
    this.caches = caches;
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
    planner.onJobReconcile(id);
    Optional<PublishedPlan> published = planner.published();
    List<ObservedGangPod> present = pods.of(id);
    return published.map(
        plan ->
            new JobObservation(
                id,
                SpecMapper.controls(job.getSpec()),
                SpecMapper.checkpointing(job.getSpec()).mode() == Mode.SELF,
                JobStatusBuilder.edited(job),
                plan.decisionFor(id, job.getMetadata().getResourceVersion()).orElse(null),
                present,
                progress.latest(id, state.attemptCount()).orElse(null),
                refusal,
                restartSources.resolve(job, state).orElse(null),
                KnownJobMapper.needs(job, state),
                dependenciesMet(job, state, plan.review()),
                present.stream().anyMatch(ObservedGangPod::ended)
                    ? agentStartIds(state)
                    : Map.of()));
  }

  /** Forgets those that the spec no longer has, so that edits can't make the status grow. */
  private static Set<String> dependenciesMet(DynaJob job, JobState state, JobReview review) {
    Set<String> metInLatestPlan =
        review.dependenciesMet().getOrDefault(SpecMapper.id(job), Set.of());
    return KnownJobMapper.dependencies(job.getSpec()).stream()
        .map(JobDependency::key)
        .filter(
            key -> metInLatestPlan.contains(key) || state.markers().dependenciesMet().contains(key))
        .collect(Collectors.toSet());
  }

  private Map<String, String> agentStartIds(JobState state) {
    var startIds = new HashMap<String, String>();
    for (String host :
        state.activeAttempt().map(each -> each.placement().hosts()).orElse(List.of())) {
      caches
          .nodes()
          .get(host)
          .flatMap(NodeMapper::report)
          .ifPresent(report -> startIds.put(host, report.startId()));
    }
    return startIds;
  }
}
