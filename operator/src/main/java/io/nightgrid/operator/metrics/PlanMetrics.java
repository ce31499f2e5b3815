package io.nightgrid.operator.metrics;

import io.micrometer.core.instrument.MeterRegistry;
import io.micrometer.core.instrument.Timer;
import io.nightgrid.operator.planner.PlannerLoop;
import jakarta.inject.Singleton;
import java.time.Duration;
import java.util.stream.Stream;

/** Times the planning cycles. */
@Singleton
public final class PlanMetrics {
  private final Timer planTime;

  PlanMetrics(MeterRegistry registry) {
    planTime =
        Timer.builder("nightgrid.plan")
            .description("Time for one planning cycle")
            .serviceLevelObjectives(
                Stream.of(10, 30, 100, 300, 1000, 3000, 10_000)
                    .map(Duration::ofMillis)
                    .toArray(Duration[]::new))
            .register(registry);
  }

  public void record(PlannerLoop.Cycle cycle) {
    planTime.record(cycle.took());
  }
}
