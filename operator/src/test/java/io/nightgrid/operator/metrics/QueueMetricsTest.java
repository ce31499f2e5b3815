package io.nightgrid.operator.metrics;

import static org.assertj.core.api.Assertions.assertThat;

import io.micrometer.core.instrument.MeterRegistry;
import io.micrometer.core.instrument.simple.SimpleMeterRegistry;
import io.nightgrid.api.v1alpha1.DynaJob;
import io.nightgrid.operator.Samples;
import io.nightgrid.operator.mapping.SpecMapper;
import io.nightgrid.protocol.order.JobOrder.Checkpointing.Mode;
import io.nightgrid.scheduler.model.job.WaitingJob;
import io.nightgrid.scheduler.model.plan.ClusterSnapshot;
import io.nightgrid.scheduler.model.plan.JobFindings;
import io.nightgrid.scheduler.model.plan.SchedulingPlan;
import io.nightgrid.scheduler.model.site.QueueRules;
import java.time.Duration;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;

class QueueMetricsTest {
  private final MeterRegistry registry = new SimpleMeterRegistry();
  private final QueueMetrics metrics = new QueueMetrics(registry);

  @Test
  void jobsMakeNoSeriesWhateverQueueTheyName() {
    record(List.of());
    int series = registry.getMeters().size();

    record(
        Stream.concat(
                Stream.of("Grid_1nd"),
                Stream.iterate(0, n -> n + 1).limit(50).map(n -> "typo-" + n))
            .toList());

    assertThat(registry.getMeters()).hasSize(series);
    assertThat(pending("grid-1nd")).isEqualTo(1);
    assertThat(pending("")).isEqualTo(50);
  }

  private double pending(String queue) {
    return registry.get("nightgrid.jobs").tags("queue", queue, "phase", "Pending").gauge().value();
  }

  private void record(List<String> queueNames) {
    List<DynaJob> jobs = queueNames.stream().map(Samples::job).toList();
    var snapshot =
        new ClusterSnapshot(
            SampleSites.site(new QueueRules("grid-1nd", 4, null, null, null)),
            List.of(),
            Set.of(),
            jobs.stream().map(QueueMetricsTest::inQueueOfItsName).toList(),
            List.of(),
            List.of(),
            Map.of(),
            JobFindings.NONE);
    metrics.record(snapshot, new SchedulingPlan(Map.of(), Map.of(), Map.of(), Samples.NOW), jobs);
  }

  private static WaitingJob inQueueOfItsName(DynaJob job) {
    return new WaitingJob(
        SpecMapper.id(job),
        Samples.NOW,
        SampleSites.REQUEST,
        null,
        new WaitingJob.RunAs(4211, 300),
        new WaitingJob.SchedulingOptions(
            job.getMetadata().getName(),
            null,
            null,
            Duration.ofMinutes(20),
            Mode.AUTO,
            false,
            null,
            null,
            true),
        WaitingJob.AttemptHistory.NONE);
  }
}
