package io.nightgrid.operator.controller.job;

import io.fabric8.kubernetes.client.KubernetesClient;
import io.nightgrid.api.v1alpha1.DynaJob;
import io.nightgrid.api.v1alpha1.DynaJobStatus;
import io.nightgrid.operator.controller.KubernetesEventRecorder;
import io.nightgrid.operator.controller.OptimisticWriter;
import io.nightgrid.operator.mapping.SpecMapper;
import io.nightgrid.scheduler.lifecycle.JobEventBuilder;
import io.nightgrid.scheduler.lifecycle.state.JobState;
import io.nightgrid.scheduler.model.job.JobId;
import jakarta.inject.Singleton;
import java.time.Instant;
import java.util.Map;
import java.util.Optional;
import java.util.concurrent.ConcurrentHashMap;

/** Writes job statuses, and records an Event for each change. */
@Singleton
final class JobStatusWriter {
  private final KubernetesClient client;
  private final KubernetesEventRecorder events;

  /** For each job, the version that the last write replaced, until the cache has moved past it. */
  private final Map<JobId, String> replaced = new ConcurrentHashMap<>();

  JobStatusWriter(KubernetesClient client, KubernetesEventRecorder events) {
    this.client = client;
    this.events = events;
  }

  /**
   * Returns whether the cache has yet to show the last write. Acting on a stale copy could create
   * the pods of an attempt that has ended. The write's own event triggers the next reconcile.
   */
  boolean isStale(DynaJob job) {
    JobId id = SpecMapper.id(job);
    if (job.getMetadata().getResourceVersion().equals(replaced.get(id))) {
      return true;
    }
    replaced.remove(id);
    return false;
  }

  void forget(JobId job) {
    replaced.remove(job);
  }

  /** Writes the state if it is new. Returns false if the job has changed since it was read. */
  boolean writeIfChanged(DynaJob job, JobState before, JobState after, Instant now) {
    DynaJobStatus status = JobStatusBuilder.of(job, after, now);
    // A new job's first write can wait for the planner's reason.
    if (after.reason().isEmpty() || status.equals(job.getStatus())) {
      return true;
    }
    String read = job.getMetadata().getResourceVersion();
    Optional<String> written = OptimisticWriter.status(client, job, new DynaJob(), status);
    if (!written.equals(Optional.of(read))) {
      replaced.put(SpecMapper.id(job), read);
    }
    if (written.isPresent()) {
      for (JobEventBuilder.Event event : JobEventBuilder.between(before, after)) {
        events.record(job, event, now);
      }
    }
    return written.isPresent();
  }
}
