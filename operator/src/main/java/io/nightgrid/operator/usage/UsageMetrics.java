package io.nightgrid.operator.usage;

import io.micrometer.core.instrument.Counter;
import io.micrometer.core.instrument.Gauge;
import io.micrometer.core.instrument.MeterRegistry;
import io.micrometer.core.instrument.Tags;
import io.nightgrid.scheduler.usage.UsageAccumulator;
import io.nightgrid.scheduler.usage.UsageKey;
import jakarta.inject.Singleton;
import java.time.Instant;
import java.util.HashSet;
import java.util.List;
import java.util.Set;

/** Publishes the usage increments as Prometheus counters. Not thread-safe. */
@Singleton
final class UsageMetrics {
  /** Users choose a job's VO, and each one makes new series. */
  private static final int MAX_VOS = 100;

  private final MeterRegistry registry;
  private final Counter failures;
  private final Set<String> vos = new HashSet<>();
  private volatile long savedAt;

  UsageMetrics(MeterRegistry registry) {
    this.registry = registry;
    failures =
        Counter.builder("nightgrid.usage.save.failures")
            .description("Times that the usage ledger could not be read or stored")
            .register(registry);
    Gauge.builder("nightgrid.usage.saved.timestamp.seconds", () -> savedAt)
        .description("When this replica last stored the usage ledger, or 0")
        .register(registry);
  }

  void record(List<UsageAccumulator.Increment> increments) {
    for (UsageAccumulator.Increment increment : increments) {
      Tags tags = tags(increment.key());
      Counter.builder("nightgrid.core.seconds")
          .description("Time for which jobs have held cores")
          .tags(tags)
          .register(registry)
          .increment((double) increment.coreSeconds());
      // The series begins at 0, since Prometheus sees no increase in a first sample.
      Counter.builder("nightgrid.lost.core.seconds")
          .description("The part of it that followed an interrupted attempt's last checkpoint")
          .tags(tags)
          .register(registry)
          .increment(increment.end() == null ? 0 : (double) increment.lostCoreSeconds());
    }
  }

  void saved(Instant at) {
    savedAt = at.getEpochSecond();
  }

  void failed() {
    failures.increment();
  }

  private Tags tags(UsageKey given) {
    if (vos.size() < MAX_VOS) {
      vos.add(given.vo());
    }
    UsageKey key = vos.contains(given.vo()) ? given : given.withOtherVo();
    return Tags.of("team", key.team(), "queue", key.queue(), "pool", key.pool(), "vo", key.vo());
  }
}
