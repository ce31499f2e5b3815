package io.nightgrid.operator.metrics;

import static org.assertj.core.api.Assertions.assertThat;

import io.micrometer.core.instrument.Counter;
import io.micrometer.core.instrument.MeterRegistry;
import io.micrometer.core.instrument.simple.SimpleMeterRegistry;
import io.nightgrid.operator.Samples;
import io.nightgrid.protocol.report.AttemptProgress;
import io.nightgrid.scheduler.lifecycle.state.ActiveAttempt;
import io.nightgrid.scheduler.lifecycle.state.LatestCheckpoint;
import io.nightgrid.scheduler.lifecycle.state.ReportedProgress;
import io.nightgrid.scheduler.model.job.AttemptConstraints;
import io.nightgrid.scheduler.model.job.CheckpointSlotSchedule;
import io.nightgrid.scheduler.model.job.GangPlacement;
import io.nightgrid.scheduler.model.job.JobId;
import java.time.Duration;
import java.time.Instant;
import java.util.List;
import org.junit.jupiter.api.Test;

class CheckpointStoreMetricsTest {
  private static final JobId JOB = new JobId("crash", "job", "uid");
  private static final ActiveAttempt RUNNING =
      new ActiveAttempt(
          2, Samples.PLACEMENT, Samples.NOW, Samples.NOW, null, null, ReportedProgress.NONE);

  /** Two of the sample's 90 minutes between peer checkpoints, and its slot. */
  private static final Instant STALE_AFTER = Samples.NOW.plus(Duration.ofMinutes(190));

  private final MeterRegistry registry = new SimpleMeterRegistry();
  private final CheckpointStoreMetrics metrics = new CheckpointStoreMetrics(registry, 18);

  @Test
  void standbyPublishesNoGauge() {
    assertThat(registry.getMeters()).allMatch(Counter.class::isInstance);
  }

  @Test
  void ageOfAResumedJobCountsFromItsStartAndPostRunIsNeverStale() {
    var lastNight =
        new LatestCheckpoint(7, 1, Samples.NOW.minusSeconds(50_000), "", 1, Duration.ZERO);
    List<CheckpointStoreMetrics.Running> resumed =
        List.of(new CheckpointStoreMetrics.Running(JOB, RUNNING, lastNight, null));

    metrics.record(resumed, STALE_AFTER);
    assertThat(gauge("nightgrid.checkpoint.age.seconds")).isEqualTo(190 * 60);
    assertThat(gauge("nightgrid.checkpoints.stale")).isZero();
    assertThat(gauge("nightgrid.checkpoint.stretch")).isEqualTo(1);

    metrics.record(resumed, STALE_AFTER.plusSeconds(1));
    assertThat(gauge("nightgrid.checkpoints.stale")).isEqualTo(1);

    metrics.record(answering(AttemptProgress.Stage.POST_RUN, 0), STALE_AFTER.plusSeconds(1));
    assertThat(gauge("nightgrid.checkpoints.stale")).isZero();
  }

  @Test
  void intervalOfAGangWithoutPeersIsStretchedToItsSlots() {
    Duration asked = Duration.ofMinutes(20);
    var slot =
        new CheckpointSlotSchedule(
            Samples.NOW, Samples.NOW, asked.multipliedBy(3), asked, asked, true, null, false);
    var terms =
        new AttemptConstraints(
            null, 1, null, slot, AttemptConstraints.DepartureCause.WINDOW, null, null, null);
    var placement =
        new GangPlacement(Samples.PLACEMENT.members(), "z4", null, 1, Samples.NOW, null, terms);

    metrics.record(
        List.of(
            new CheckpointStoreMetrics.Running(JOB, RUNNING.withPlacement(placement), null, null)),
        Samples.NOW);

    assertThat(gauge("nightgrid.checkpoint.stretch")).isEqualTo(3);
  }

  @Test
  void newLeaderCountsOnlyNewFailuresAndACountThatFallsAddsNothing() {
    metrics.record(
        List.of(new CheckpointStoreMetrics.Running(JOB, RUNNING, null, null)), Samples.NOW);
    for (int reported : List.of(5, 7, -1, 7, 8)) {
      metrics.record(answering(AttemptProgress.Stage.SOLVING, reported), Samples.NOW);
    }

    assertThat(registry.get("nightgrid.checkpoint.failures").counter().count()).isEqualTo(3);
  }

  private static List<CheckpointStoreMetrics.Running> answering(
      AttemptProgress.Stage stage, int failures) {
    var progress =
        new AttemptProgress(
            AttemptProgress.VERSION, stage, null, null, null, null, null, failures, null);
    return List.of(new CheckpointStoreMetrics.Running(JOB, RUNNING, null, progress));
  }

  private double gauge(String name) {
    return registry.get(name).gauge().value();
  }
}
