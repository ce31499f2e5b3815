package io.nightgrid.operator.metrics;

import static org.assertj.core.api.Assertions.assertThat;

import io.micrometer.core.instrument.MeterRegistry;
import io.micrometer.core.instrument.Timer;
import io.micrometer.core.instrument.simple.SimpleMeterRegistry;
import io.nightgrid.operator.Samples;
import io.nightgrid.scheduler.lifecycle.state.ActiveAttempt;
import io.nightgrid.scheduler.lifecycle.state.AttemptTermination;
import io.nightgrid.scheduler.lifecycle.state.EndedAttempt;
import io.nightgrid.scheduler.lifecycle.state.JobPhase;
import io.nightgrid.scheduler.lifecycle.state.JobState;
import io.nightgrid.scheduler.lifecycle.state.ReportedProgress;
import io.nightgrid.scheduler.lifecycle.state.TerminationReason;
import java.time.Instant;
import java.util.List;
import org.junit.jupiter.api.Test;

class AttemptMetricsTest {
  private final MeterRegistry registry = new SimpleMeterRegistry();
  private final AttemptMetrics metrics = new AttemptMetrics(registry);

  @Test
  void secondWaitBeginsAtTheFirstEndAndEachCountsOnceThoughOneChangeShowsBoth() {
    Instant submitted = Samples.NOW.minusSeconds(9000);
    var end =
        new AttemptTermination(
            Samples.NOW.minusSeconds(40), TerminationReason.OWNER_RETURNED, "", null);
    var first = new EndedAttempt(1, List.of("ws-1"), "studio", submitted, end, null, null);
    JobState before =
        state(
            new ActiveAttempt(
                1, Samples.PLACEMENT, submitted, null, null, null, ReportedProgress.NONE),
            List.of());
    JobState after = state(Samples.ATTEMPT, List.of(first));

    metrics.record(submitted, before, after);
    metrics.record(submitted, after, after);

    Timer waits = registry.get("nightgrid.wait").tag("queue", "long").timer();
    assertThat(waits.count()).isEqualTo(1);
    assertThat(waits.totalTime(waits.baseTimeUnit())).isEqualTo(40);
    assertThat(registry.get("nightgrid.owner.returns").counter().count()).isEqualTo(1);
  }

  private static JobState state(ActiveAttempt attempt, List<EndedAttempt> history) {
    return new JobState(
        JobPhase.STARTING,
        "",
        "",
        attempt,
        history,
        JobState.Work.NONE,
        JobState.Retry.NONE,
        JobState.Markers.NONE);
  }
}
