package io.nightgrid.operator.cluster;

import static java.util.Objects.requireNonNullElse;

import io.fabric8.kubernetes.api.model.ObjectMeta;
import io.nightgrid.api.names.ApiNames;
import io.nightgrid.api.v1alpha1.DynaJob;
import io.nightgrid.api.v1alpha1.DynaJobSpec;
import io.nightgrid.api.v1alpha1.RestartFrom;
import io.nightgrid.api.v1alpha1.Sweep;
import io.nightgrid.core.lifecycle.Aftermath;
import io.nightgrid.core.lifecycle.JobState;
import java.time.Duration;
import java.time.Instant;
import java.util.List;
import java.util.Optional;

/** Reads from the cache what decides a job's notice and its deletion. For one thread only. */
public final class JobEnds {
  private final Caches caches;
  private final Views<DynaJob, Aftermath.Job> views = new Views<>(job -> Optional.of(of(job)));

  public JobEnds(Caches caches) {
    this.caches = caches;
  }

  public List<Aftermath.Job> list() {
    return views.of(caches.jobs().list());
  }

  public static Aftermath.Job of(DynaJob job) {
    DynaJobSpec spec = job.getSpec();
    ObjectMeta metadata = job.getMetadata();
    JobState.Marks marks = JobStates.of(job.getStatus()).marks();
    Instant finishedAt = spec.retry() > marks.retry() ? null : marks.finishedAt();
    int timeToLive = requireNonNullElse(spec.ttlSecondsAfterFinished(), -1);
    Sweep sweep = spec.sweep();
    RestartFrom from = spec.restartFrom();
    return new Aftermath.Job(
        Specs.id(job),
        metadata.getResourceVersion(),
        Instant.parse(metadata.getCreationTimestamp()),
        finishedAt,
        timeToLive < 0 ? null : Duration.ofSeconds(timeToLive),
        finishedAt != null
            && finishedAt.toString().equals(metadata.getAnnotations().get(ApiNames.ANNOUNCED)),
        sweep == null
            ? null
            : new Aftermath.Sweep(sweep.name(), requireNonNullElse(sweep.size(), 1)),
        from == null || marks.origin() != null ? null : from.jobName());
  }
}
