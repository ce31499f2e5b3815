package io.nightgrid.operator.mapping;

import static java.util.Objects.requireNonNull;
import static java.util.Objects.requireNonNullElse;

import io.nightgrid.api.v1alpha1.Dependency;
import io.nightgrid.api.v1alpha1.DynaJob;
import io.nightgrid.api.v1alpha1.DynaJobSpec;
import io.nightgrid.api.v1alpha1.RestartFrom;
import io.nightgrid.api.v1alpha1.Sweep;
import io.nightgrid.scheduler.findings.KnownJob;
import io.nightgrid.scheduler.lifecycle.state.JobState;
import io.nightgrid.scheduler.model.job.JobDependency;
import io.nightgrid.scheduler.model.job.JobNeeds;
import java.time.Instant;
import java.util.Arrays;
import java.util.List;
import java.util.stream.Collectors;

/** Reads what a job means for other jobs. */
public final class KnownJobMapper {
  private KnownJobMapper() {}

  public static KnownJob of(DynaJob job, JobState state) {
    DynaJobSpec spec = job.getSpec();
    JobState.Markers markers = state.markers();
    Sweep sweep = spec.sweep();
    RestartFrom from = spec.restartFrom();
    return new KnownJob(
        SpecMapper.id(job),
        Instant.parse(job.getMetadata().getCreationTimestamp()),
        state,
        state.phase().finished() && spec.retry() <= markers.observedRetry(),
        needs(job, state),
        sweep == null
            ? null
            : new KnownJob.Sweep(sweep.name(), requireNonNullElse(sweep.size(), 1)),
        dependencies(spec).stream()
            .filter(each -> !markers.dependenciesMet().contains(each.key()))
            .toList(),
        from == null || markers.restartSourceUid() != null ? null : from.jobName());
  }

  public static JobNeeds needs(DynaJob job, JobState state) {
    DynaJobSpec spec = job.getSpec();
    String path = spec.storage().path();
    return new JobNeeds(
        job.getMetadata().getUid(),
        path == null ? null : normalize(path),
        state.work().solver() != null ? state.work().solver() : spec.solverName(),
        spec.runAs().user());
  }

  public static List<JobDependency> dependencies(DynaJobSpec spec) {
    return requireNonNullElse(spec.after(), List.<Dependency>of()).stream()
        .map(
            each ->
                new JobDependency(
                    each.jobName() == null,
                    requireNonNull(each.jobName() == null ? each.sweepName() : each.jobName()),
                    each.uid(),
                    JobDependency.Outcome.valueOf(each.outcome().name())))
        .toList();
  }

  /** Drops the parts of a path that change nothing, so that equal paths are equal text. */
  public static String normalize(String path) {
    return Arrays.stream(path.split("/", -1))
        .filter(part -> !part.isEmpty() && !part.equals("."))
        .collect(Collectors.joining("/", path.startsWith("/") ? "/" : "", ""));
  }
}
