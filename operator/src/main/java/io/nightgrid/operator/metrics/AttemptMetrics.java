package io.nightgrid.operator.metrics;

import static java.util.Objects.requireNonNullElse;

import io.micrometer.core.instrument.Counter;
import io.micrometer.core.instrument.DistributionSummary;
import io.micrometer.core.instrument.MeterRegistry;
import io.micrometer.core.instrument.Timer;
import io.nightgrid.scheduler.lifecycle.state.ActiveAttempt;
import io.nightgrid.scheduler.lifecycle.state.EndedAttempt;
import io.nightgrid.scheduler.lifecycle.state.JobState;
import io.nightgrid.scheduler.lifecycle.state.LatestCheckpoint;
import io.nightgrid.scheduler.lifecycle.state.TerminationReason;
import io.nightgrid.scheduler.model.plan.ClusterSnapshot;
import io.nightgrid.scheduler.model.site.ApiValueFormat;
import java.time.Duration;
import java.time.Instant;
import java.util.Arrays;
import org.jspecify.annotations.Nullable;

/** Counts starts, checkpoints and terminations, from the changes of jobs' statuses. */
final class AttemptMetrics {
  private static final Duration[] WAITS =
      seconds(10, 60, 600, 3600, 4 * 3600, 12 * 3600, 86_400, 3 * 86_400, 7 * 86_400);

  private final MeterRegistry registry;
  private final Timer checkpointTime;
  private final DistributionSummary checkpointSize;

  AttemptMetrics(MeterRegistry registry) {
    this.registry = registry;
    checkpointTime =
        Timer.builder("nightgrid.checkpoint.duration")
            .description("Time to copy a checkpoint to the store")
            .serviceLevelObjectives(seconds(1, 5, 15, 30, 60, 120, 300, 600, 1800))
            .register(registry);
    checkpointSize =
        DistributionSummary.builder("nightgrid.checkpoint.size")
            .baseUnit("bytes")
            .description("Size of a checkpoint")
            .serviceLevelObjectives(1e6, 1e7, 1e8, 1e9, 3e9, 1e10, 3e10, 1e11)
            .register(registry);
    Arrays.stream(TerminationReason.values()).forEach(this::terminations);
  }

  /** Begins the site's series at 0, since Prometheus sees no increase in a first sample. */
  void initializeSeries(ClusterSnapshot.Site site) {
    QueueMetrics.names(site).forEach(this::waits);
    site.pools().forEach(pool -> ownerReturns(pool.name()));
  }

  void record(Instant submitted, JobState before, JobState after) {
    ActiveAttempt attempt = after.attempt();
    if (attempt != null && attempt.number() > before.attemptCount()) {
      Instant since = after.lastEnded().map(last -> last.end().at()).orElse(submitted);
      long millis = Math.max(0, Duration.between(since, attempt.placedAt()).toMillis());
      String queue = requireNonNullElse(attempt.placement().terms().queue(), "");
      waits(queue).record(Duration.ofMillis(millis));
    }

    LatestCheckpoint known = before.work().checkpoint();
    LatestCheckpoint newest = after.work().checkpoint();
    if (newest != null && (known == null || newest.number() > known.number())) {
      checkpointTime.record(newest.took());
      checkpointSize.record((double) newest.bytes());
    }

    int counted = before.lastEnded().map(EndedAttempt::number).orElse(0);
    after.history().stream().filter(each -> each.number() > counted).forEach(this::ended);
  }

  private void ended(EndedAttempt attempt) {
    terminations(attempt.end().cause()).increment();
    if (attempt.end().cause() == TerminationReason.OWNER_RETURNED) {
      ownerReturns(attempt.pool()).increment();
    }
  }

  private Timer waits(String queue) {
    return Timer.builder("nightgrid.wait")
        .description("Time from a job's submission or last attempt to its next")
        .tag("queue", queue)
        .serviceLevelObjectives(WAITS)
        .register(registry);
  }

  private Counter terminations(TerminationReason cause) {
    return Counter.builder("nightgrid.attempts.ended")
        .description("Attempts that have ended, by reason")
        .tag("reason", ApiValueFormat.of(cause))
        .register(registry);
  }

  private Counter ownerReturns(@Nullable String pool) {
    return Counter.builder("nightgrid.owner.returns")
        .description("Attempts that a desktop's owner has ended")
        .tags(PoolMetrics.tags(pool))
        .register(registry);
  }

  private static Duration[] seconds(int... bounds) {
    return Arrays.stream(bounds).mapToObj(Duration::ofSeconds).toArray(Duration[]::new);
  }
}
