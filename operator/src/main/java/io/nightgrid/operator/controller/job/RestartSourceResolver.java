package io.nightgrid.operator.controller.job;

import static java.util.Objects.requireNonNullElse;

import io.javaoperatorsdk.operator.processing.event.ResourceID;
import io.nightgrid.api.v1alpha1.DynaJob;
import io.nightgrid.api.v1alpha1.DynaJobSpec;
import io.nightgrid.api.v1alpha1.RestartFrom;
import io.nightgrid.operator.cache.ResourceCaches;
import io.nightgrid.operator.mapping.JobStatusReader;
import io.nightgrid.operator.mapping.KnownJobMapper;
import io.nightgrid.operator.mapping.SpecMapper;
import io.nightgrid.scheduler.lifecycle.RestartSource;
import io.nightgrid.scheduler.lifecycle.RestartSourceValidator;
import io.nightgrid.scheduler.lifecycle.state.JobState;
import io.nightgrid.scheduler.model.job.JobId;
import jakarta.inject.Singleton;
import java.time.Instant;
import java.util.HashMap;
import java.util.HashSet;
import java.util.Map;
import java.util.Optional;
import java.util.Set;

/** Resolves {@code spec.restartFrom}, and reconciles the waiting jobs when their source changes. */
@Singleton
final class RestartSourceResolver {
  private final ResourceCaches caches;

  /** For each source job, the names of the jobs that have read it since it last changed. */
  private final Map<ResourceID, Set<String>> watchers = new HashMap<>();

  RestartSourceResolver(ResourceCaches caches) {
    this.caches = caches;
    caches.jobs().onChange(this::changed);
    caches.jobs().onDeletion(this::changed);
  }

  /** Returns nothing for a job that starts from its input, or whose source is already resolved. */
  Optional<RestartSource> resolve(DynaJob job, JobState state) {
    RestartFrom from = job.getSpec().restartFrom();
    if (from == null || state.markers().restartSourceUid() != null) {
      return Optional.empty();
    }
    JobId id = SpecMapper.id(job);
    // The watch is registered before the read, so that no change is missed.
    watch(new ResourceID(from.jobName(), id.namespace()), id.name());
    Optional<DynaJob> source = caches.jobs().get(id.namespace(), from.jobName());
    RestartSourceValidator.Job other = source.map(RestartSourceResolver::describe).orElse(null);
    return Optional.of(
        RestartSourceValidator.validate(describe(job), from.jobName(), other, this::checkpoints));
  }

  /** A missing Solver may come back, and until then the admission checks hold the job. */
  private boolean checkpoints(String solver) {
    return caches
        .solver(solver)
        .map(each -> SpecMapper.capabilities(each.getSpec()).checkpoints())
        .orElse(true);
  }

  private static RestartSourceValidator.Job describe(DynaJob job) {
    DynaJobSpec spec = job.getSpec();
    JobState state = JobStatusReader.of(job.getStatus());
    var fixed = new HashMap<String, String>();
    fixed.put("spec.ranks", Integer.toString(spec.ranks()));
    fixed.put("spec.runAs.user", Long.toString(spec.runAs().user()));
    if (spec.input() != null) {
      fixed.put("spec.input", KnownJobMapper.normalize(spec.input()));
    }
    if (spec.storage().path() != null) {
      fixed.put("spec.storage.path", KnownJobMapper.normalize(spec.storage().path()));
    }
    if (spec.storage().s3() != null) {
      fixed.put("spec.storage.s3.url", spec.storage().s3().url().replaceAll("/+$", ""));
    }
    return new RestartSourceValidator.Job(
        SpecMapper.id(job),
        Instant.parse(job.getMetadata().getCreationTimestamp()),
        state.work().solver() != null ? state.work().solver() : spec.solverName(),
        fixed,
        state);
  }

  private synchronized void watch(ResourceID other, String name) {
    watchers.computeIfAbsent(other, any -> new HashSet<>()).add(name);
  }

  private void changed(DynaJob job) {
    String namespace = job.getMetadata().getNamespace();
    release(ResourceID.fromResource(job)).forEach(name -> caches.jobs().reconcile(namespace, name));
  }

  private synchronized Set<String> release(ResourceID other) {
    return requireNonNullElse(watchers.remove(other), Set.of());
  }
}
