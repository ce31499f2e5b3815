package io.nightgrid.operator.controller.job;

import static java.util.Objects.requireNonNullElse;

import io.javaoperatorsdk.operator.processing.event.ResourceID;
import io.nightgrid.api.v1alpha1.DynaJob;
import io.nightgrid.api.v1alpha1.DynaJobSpec;
import io.nightgrid.api.v1alpha1.RestartFrom;
import io.nightgrid.core.lifecycle.JobState;
import io.nightgrid.core.lifecycle.Origin;
import io.nightgrid.core.lifecycle.Restarts;
import io.nightgrid.core.model.JobId;
import io.nightgrid.operator.cluster.Caches;
import io.nightgrid.operator.cluster.JobStates;
import io.nightgrid.operator.cluster.Specs;
import jakarta.inject.Singleton;
import java.time.Instant;
import java.util.Arrays;
import java.util.HashMap;
import java.util.HashSet;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.stream.Collectors;

/** Looks up the jobs that others restart from, and wakes those others when there is news. */
@Singleton
final class Origins {
  private final Caches caches;

  /** The names of the jobs that have looked at a job since it last changed. */
  private final Map<ResourceID, Set<String>> watchers = new HashMap<>();

  Origins(Caches caches) {
    this.caches = caches;
    caches.jobs().onChange(this::changed);
    caches.jobs().onDeletion(this::changed);
  }

  /** Returns nothing for a job that starts from its input, or is tied to its dump already. */
  Optional<Origin> of(DynaJob job, JobState state) {
    RestartFrom from = job.getSpec().restartFrom();
    if (from == null || state.marks().origin() != null) {
      return Optional.empty();
    }
    JobId id = Specs.id(job);
    // Before the read, so that no change can fall between the two.
    watch(new ResourceID(from.jobName(), id.namespace()), id.name());
    Restarts.Side other =
        caches.jobs().get(id.namespace(), from.jobName()).map(Origins::side).orElse(null);
    return Optional.of(Restarts.judge(side(job), from.jobName(), other, this::checkpoints));
  }

  /** A Solver that is missing may come back, and holds the job up by itself until then. */
  private boolean checkpoints(String solver) {
    return caches
        .solver(solver)
        .map(each -> Specs.capabilities(each.getSpec()).checkpoints())
        .orElse(true);
  }

  private static Restarts.Side side(DynaJob job) {
    DynaJobSpec spec = job.getSpec();
    JobState state = JobStates.of(job.getStatus());
    var fixed = new HashMap<String, String>();
    fixed.put("spec.ranks", Integer.toString(spec.ranks()));
    fixed.put("spec.runAs.user", Long.toString(spec.runAs().user()));
    if (spec.input() != null) {
      fixed.put("spec.input", folded(spec.input()));
    }
    if (spec.storage().path() != null) {
      fixed.put("spec.storage.path", folded(spec.storage().path()));
    }
    if (spec.storage().s3() != null) {
      fixed.put("spec.storage.s3.url", spec.storage().s3().url().replaceAll("/+$", ""));
    }
    return new Restarts.Side(
        Specs.id(job),
        Instant.parse(job.getMetadata().getCreationTimestamp()),
        state.work().solver() != null ? state.work().solver() : spec.solverName(),
        fixed,
        state);
  }

  /** Drops the slashes and dots that make no difference. */
  private static String folded(String path) {
    return Arrays.stream(path.split("/", -1))
        .filter(part -> !part.isEmpty() && !part.equals("."))
        .collect(Collectors.joining("/", path.startsWith("/") ? "/" : "", ""));
  }

  private synchronized void watch(ResourceID other, String name) {
    watchers.computeIfAbsent(other, any -> new HashSet<>()).add(name);
  }

  private void changed(DynaJob job) {
    String namespace = job.getMetadata().getNamespace();
    release(ResourceID.fromResource(job)).forEach(name -> caches.jobs().wake(namespace, name));
  }

  private synchronized Set<String> release(ResourceID other) {
    return requireNonNullElse(watchers.remove(other), Set.of());
  }
}
