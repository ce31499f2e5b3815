package io.nightgrid.operator.controller.completion;

import static java.util.Objects.requireNonNullElse;

import io.fabric8.kubernetes.api.model.ObjectMeta;
import io.nightgrid.api.names.ApiNames;
import io.nightgrid.api.v1alpha1.DynaJob;
import io.nightgrid.api.v1alpha1.DynaJobSpec;
import io.nightgrid.api.v1alpha1.Sweep;
import io.nightgrid.operator.cache.MemoizingResourceMapper;
import io.nightgrid.operator.cache.ResourceCaches;
import io.nightgrid.operator.mapping.JobStatusReader;
import io.nightgrid.operator.mapping.KnownJobMapper;
import io.nightgrid.operator.mapping.SpecMapper;
import io.nightgrid.scheduler.completion.CompletionActions;
import io.nightgrid.scheduler.findings.KnownJob;
import io.nightgrid.scheduler.lifecycle.state.JobState;
import io.nightgrid.scheduler.model.job.JobDependency;
import java.time.Duration;
import java.time.Instant;
import java.util.List;
import java.util.Optional;
import java.util.stream.Stream;

/** Reads from the job cache what decides notification and deletion. Not thread-safe. */
public final class EndedJobLister {
  private final ResourceCaches caches;
  private final MemoizingResourceMapper<DynaJob, CompletionActions.Job> views =
      new MemoizingResourceMapper<>(job -> Optional.of(of(job)));

  public EndedJobLister(ResourceCaches caches) {
    this.caches = caches;
  }

  public List<CompletionActions.Job> list() {
    return views.map(caches.jobs().list());
  }

  public static CompletionActions.Job of(DynaJob job) {
    DynaJobSpec spec = job.getSpec();
    ObjectMeta metadata = job.getMetadata();
    KnownJob known = KnownJobMapper.of(job, JobStatusReader.of(job.getStatus()));
    JobState.Markers markers = known.state().markers();
    Instant finishedAt = spec.retry() > markers.observedRetry() ? null : markers.finishedAt();
    int timeToLive = requireNonNullElse(spec.ttlSecondsAfterFinished(), -1);
    Sweep sweep = spec.sweep();
    return new CompletionActions.Job(
        SpecMapper.id(job),
        metadata.getResourceVersion(),
        Instant.parse(metadata.getCreationTimestamp()),
        finishedAt,
        timeToLive < 0 ? null : Duration.ofSeconds(timeToLive),
        finishedAt != null
            && finishedAt.toString().equals(metadata.getAnnotations().get(ApiNames.ANNOUNCED)),
        sweep == null
            ? null
            : new CompletionActions.Sweep(sweep.name(), requireNonNullElse(sweep.size(), 1)),
        Stream.concat(Stream.ofNullable(known.restartsFrom()), awaited(known, false)).toList(),
        awaited(known, true).toList());
  }

  private static Stream<String> awaited(KnownJob job, boolean sweeps) {
    return job.after().stream().filter(each -> each.sweep() == sweeps).map(JobDependency::name);
  }
}
