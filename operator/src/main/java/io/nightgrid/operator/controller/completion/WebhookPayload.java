package io.nightgrid.operator.controller.completion;

import io.nightgrid.api.v1alpha1.DynaJob;
import io.nightgrid.operator.mapping.JobStatusReader;
import io.nightgrid.scheduler.completion.CompletionActions;
import io.nightgrid.scheduler.lifecycle.state.JobPhase;
import io.nightgrid.scheduler.lifecycle.state.JobState;
import io.nightgrid.scheduler.model.site.ApiValueFormat;
import java.time.Instant;
import java.util.List;
import java.util.Map;
import java.util.TreeMap;
import java.util.stream.Collectors;
import org.jspecify.annotations.Nullable;

/**
 * The JSON body of a webhook post. The component names are a wire format.
 *
 * @param id the same each time that one end is posted
 * @param text one line for a chat channel. It holds only names and phases, which can't be markup.
 * @param job set for the end of a job
 * @param sweep set for the end of a sweep
 */
record WebhookPayload(
    int version,
    String id,
    String event,
    Instant at,
    String namespace,
    String text,
    @Nullable JobEnd job,
    @Nullable SweepEnd sweep) {
  private static final int VERSION = 1;
  private static final int JOBS_NAMED = 100;

  static WebhookPayload of(CompletionActions.Notification notification, List<DynaJob> jobs) {
    String namespace = notification.namespace();
    List<JobEnd> completions = jobs.stream().map(JobEnd::of).toList();
    if (notification.sweep() == null) {
      JobEnd job = completions.get(0);
      String text = "Job %s/%s has ended: %s.".formatted(namespace, job.name(), job.phase());
      return new WebhookPayload(
          VERSION, notification.id(), "JobEnded", notification.at(), namespace, text, job, null);
    }
    var phases = new TreeMap<String, Integer>();
    completions.forEach(job -> phases.merge(job.phase(), 1, Integer::sum));
    List<String> unsuccessful =
        completions.stream()
            .filter(job -> !job.phase().equals(ApiValueFormat.of(JobPhase.SUCCEEDED)))
            .map(JobEnd::name)
            .sorted()
            .limit(JOBS_NAMED)
            .toList();
    String counts =
        phases.entrySet().stream()
            .map(each -> each.getValue() + " " + each.getKey())
            .collect(Collectors.joining(", "));
    String text = "Sweep %s/%s has ended: %s.".formatted(namespace, notification.sweep(), counts);
    var sweep = new SweepEnd(notification.sweep(), completions.size(), phases, unsuccessful);
    return new WebhookPayload(
        VERSION, notification.id(), "SweepEnded", notification.at(), namespace, text, null, sweep);
  }

  record JobEnd(
      String name,
      String uid,
      long user,
      String phase,
      String reason,
      String message,
      @Nullable Integer exitCode,
      int attempts) {

    static JobEnd of(DynaJob job) {
      JobState state = JobStatusReader.of(job.getStatus());
      return new JobEnd(
          job.getMetadata().getName(),
          job.getMetadata().getUid(),
          job.getSpec().runAs().user(),
          ApiValueFormat.of(state.phase()),
          state.reason(),
          state.message(),
          state.work().exitCode(),
          state.attemptCount());
    }
  }

  record SweepEnd(String name, int jobs, Map<String, Integer> phases, List<String> unsuccessful) {}
}
