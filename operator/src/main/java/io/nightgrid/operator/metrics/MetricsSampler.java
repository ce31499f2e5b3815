package io.nightgrid.operator.metrics;

import io.micrometer.core.instrument.MeterRegistry;
import io.nightgrid.api.v1alpha1.DynaJob;
import io.nightgrid.operator.cache.ResourceCaches;
import io.nightgrid.operator.config.OperatorSettings;
import io.nightgrid.operator.leaderelection.LeadershipAcquiredEvent;
import io.nightgrid.operator.mapping.JobStatusReader;
import io.nightgrid.operator.metrics.CheckpointStoreMetrics.Running;
import io.nightgrid.operator.planner.PlannerLoop;
import io.nightgrid.operator.progress.LauncherProgressPoller;
import io.nightgrid.protocol.report.AttemptProgress;
import io.nightgrid.scheduler.lifecycle.state.JobState;
import io.nightgrid.scheduler.lifecycle.state.LatestCheckpoint;
import io.nightgrid.scheduler.model.job.JobId;
import io.nightgrid.scheduler.model.plan.ClusterSnapshot;
import io.nightgrid.scheduler.model.site.SchedulerTimings;
import jakarta.enterprise.event.Observes;
import jakarta.inject.Singleton;
import java.time.Clock;
import java.time.Duration;
import java.time.Instant;
import java.util.Optional;

/**
 * Updates the site's gauges, on the leader alone so that sums over replicas are right. It has its
 * own thread, because the planner may make many plans in a second, or none while checkpoints age.
 */
@Singleton
final class MetricsSampler {
  private static final Duration PERIOD = Duration.ofSeconds(2);

  private final ResourceCaches caches;
  private final LauncherProgressPoller progress;
  private final Clock clock;
  private final QueueMetrics queues;
  private final PoolMetrics pools;
  private final LateDepartureMetrics departures;
  private final CheckpointStoreMetrics store;
  private final LicenseMetrics licenses;
  private final AttemptMetrics attempts;

  MetricsSampler(
      MeterRegistry registry,
      ResourceCaches caches,
      LauncherProgressPoller progress,
      OperatorSettings settings,
      SchedulerTimings timing,
      Clock clock) {
    this.caches = caches;
    this.progress = progress;
    this.clock = clock;
    queues = new QueueMetrics(registry);
    pools = new PoolMetrics(registry);
    departures = new LateDepartureMetrics(registry, timing);
    store = new CheckpointStoreMetrics(registry, settings.storeWriters());
    licenses = new LicenseMetrics(registry);
    attempts = new AttemptMetrics(registry);
  }

  void start(@Observes LeadershipAcquiredEvent leadership, PlannerLoop planner) {
    caches.jobs().onUpdate(this::changed);
    leadership.repeat(
        "metrics", () -> planner.latest().ifPresent(this::sample), Duration.ZERO, PERIOD);
  }

  private void changed(DynaJob before, DynaJob after) {
    if (holdsHosts(before) || holdsHosts(after)) {
      attempts.record(
          Instant.parse(after.getMetadata().getCreationTimestamp()),
          JobStatusReader.of(before.getStatus()),
          JobStatusReader.of(after.getStatus()));
    }
  }

  private void sample(PlannerLoop.Cycle cycle) {
    Instant now = clock.instant();
    ClusterSnapshot snapshot = cycle.snapshot();
    attempts.initializeSeries(snapshot.site());
    queues.record(snapshot, cycle.plan(), caches.jobs().list().toList());
    pools.record(snapshot.site().pools(), cycle.plan(), now);
    pools.recordExclusions(caches.pools().list().toList());
    pools.recordFaults(snapshot.findings());
    departures.record(snapshot, cycle.plan(), now);
    licenses.record(snapshot.site().licenses(), snapshot.active());
    store.record(
        snapshot.active().stream().flatMap(job -> running(job.id()).stream()).toList(), now);
  }

  private Optional<Running> running(JobId id) {
    JobState state = JobStatusReader.of(caches.job(id).map(DynaJob::getStatus).orElse(null));
    LatestCheckpoint checkpoint = state.work().checkpoint();
    AttemptProgress latest = progress.latest(id, state.attemptCount()).orElse(null);
    return state.activeAttempt().map(attempt -> new Running(id, attempt, checkpoint, latest));
  }

  private static boolean holdsHosts(DynaJob job) {
    return job.getStatus() != null && job.getStatus().attempt() != null;
  }
}
