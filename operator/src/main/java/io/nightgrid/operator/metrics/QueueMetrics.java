package io.nightgrid.operator.metrics;

import io.micrometer.core.instrument.MeterRegistry;
import io.micrometer.core.instrument.Tags;
import io.nightgrid.api.v1alpha1.DynaJob;
import io.nightgrid.api.v1alpha1.DynaJobStatus;
import io.nightgrid.operator.mapping.SpecMapper;
import io.nightgrid.scheduler.lifecycle.state.JobPhase;
import io.nightgrid.scheduler.model.job.JobId;
import io.nightgrid.scheduler.model.job.QueueChoice;
import io.nightgrid.scheduler.model.job.SchedulingDecision;
import io.nightgrid.scheduler.model.job.WaitReason;
import io.nightgrid.scheduler.model.job.WaitingJob;
import io.nightgrid.scheduler.model.plan.ClusterSnapshot;
import io.nightgrid.scheduler.model.plan.SchedulingPlan;
import io.nightgrid.scheduler.model.site.ApiValueFormat;
import io.nightgrid.scheduler.model.site.QueueRules;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Optional;
import java.util.Set;
import java.util.stream.Collectors;
import java.util.stream.Stream;

/** Counts jobs. Only a JobQueue that exists becomes a label, so users can't make series. */
final class QueueMetrics {
  private static final String PENDING = ApiValueFormat.of(JobPhase.PENDING);

  private final GaugeFamily jobs;
  private final GaugeFamily waiting;

  QueueMetrics(MeterRegistry registry) {
    jobs = new GaugeFamily(registry, "nightgrid.jobs", "Jobs, by queue and phase");
    waiting =
        new GaugeFamily(registry, "nightgrid.jobs.waiting", "Pending jobs, by queue and reason");
  }

  static Set<String> names(ClusterSnapshot.Site site) {
    return Stream.concat(Stream.of(""), site.queues().stream().map(QueueRules::name))
        .collect(Collectors.toSet());
  }

  void record(ClusterSnapshot snapshot, SchedulingPlan plan, List<DynaJob> all) {
    Set<String> names = names(snapshot.site());
    var chosen = new HashMap<JobId, String>();
    for (WaitingJob job : snapshot.waiting()) {
      chosen.put(
          job.id(), QueueChoice.of(snapshot.site().queues(), job).map(QueueRules::name).orElse(""));
    }
    var phases = new ArrayList<Tags>();
    var reasons = new ArrayList<Tags>();
    for (DynaJob job : all) {
      JobId id = SpecMapper.id(job);
      Optional<DynaJobStatus> status = Optional.ofNullable(job.getStatus());
      String name = chosen.getOrDefault(id, status.map(DynaJobStatus::queueName).orElse(""));
      Tags queue = Tags.of("queue", names.contains(name) ? name : "");
      String phase = status.map(DynaJobStatus::phase).orElse(PENDING);
      phases.add(queue.and("phase", phase));
      if (plan.jobs().get(id) instanceof SchedulingDecision.Wait wait) {
        reasons.add(queue.and("reason", ApiValueFormat.of(wait.reason())));
      } else if (phase.equals(PENDING)) {
        // The planner doesn't see a job that waits for another's dump.
        reasons.add(queue.and("reason", status.map(DynaJobStatus::reason).orElse("")));
      }
    }
    jobs.count(series(names, "phase", JobPhase.values()), phases.stream());
    waiting.count(series(names, "reason", WaitReason.values()), reasons.stream());
  }

  private static Stream<Tags> series(Set<String> queues, String tag, Enum<?>[] constants) {
    return queues.stream()
        .flatMap(name -> GaugeFamily.each(Tags.of("queue", name), tag, constants));
  }
}
