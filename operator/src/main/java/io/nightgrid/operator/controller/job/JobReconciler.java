package io.nightgrid.operator.controller.job;

import io.javaoperatorsdk.operator.api.config.informer.Informer;
import io.javaoperatorsdk.operator.api.reconciler.Context;
import io.javaoperatorsdk.operator.api.reconciler.ControllerConfiguration;
import io.javaoperatorsdk.operator.api.reconciler.EventSourceContext;
import io.javaoperatorsdk.operator.api.reconciler.Reconciler;
import io.javaoperatorsdk.operator.api.reconciler.UpdateControl;
import io.javaoperatorsdk.operator.processing.event.source.EventSource;
import io.javaoperatorsdk.operator.processing.retry.GradualRetry;
import io.nightgrid.api.v1alpha1.DynaJob;
import io.nightgrid.core.lifecycle.Attempt;
import io.nightgrid.core.lifecycle.JobState;
import io.nightgrid.core.lifecycle.Lifecycle;
import io.nightgrid.core.lifecycle.Observation;
import io.nightgrid.core.lifecycle.Step;
import io.nightgrid.core.model.JobId;
import io.nightgrid.operator.cluster.Caches;
import io.nightgrid.operator.cluster.JobStates;
import io.nightgrid.operator.cluster.Primary;
import io.nightgrid.operator.cluster.Specs;
import io.nightgrid.operator.cluster.Unreadable;
import io.nightgrid.operator.controller.Recheck;
import io.nightgrid.operator.pods.PodWriter;
import java.time.Clock;
import java.time.Duration;
import java.time.Instant;
import java.util.Comparator;
import java.util.List;
import java.util.Optional;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** The one writer of a DynaJob's status and of its pods: it observes, decides, records and acts. */
@ControllerConfiguration(
    name = "dynajob",
    informer = @Informer(informerListLimit = 500),
    generationAwareEventProcessing = false)
@GradualRetry(maxAttempts = -1, initialInterval = 500, maxInterval = 10_000)
public class JobReconciler implements Reconciler<DynaJob> {
  /** Some refusals pass by themselves, as while a new namespace waits for its ServiceAccount. */
  private static final Duration REFUSAL_PATIENCE = Duration.ofSeconds(3);

  /** Nothing wakes a job when the host of a pod that it has left behind is lost. */
  private static final Duration LEFTOVER_CHECK = Duration.ofSeconds(10);

  private final Primary<DynaJob> jobs;
  private final Observations observations;
  private final Lifecycle lifecycle;
  private final JobRecords records;
  private final PodWriter pods;
  private final Removals removals;
  private final Clock clock;

  JobReconciler(
      Caches caches,
      Observations observations,
      Lifecycle lifecycle,
      JobRecords records,
      PodWriter pods,
      Removals removals,
      Clock clock) {
    this.jobs = caches.jobs();
    this.observations = observations;
    this.lifecycle = lifecycle;
    this.records = records;
    this.pods = pods;
    this.removals = removals;
    this.clock = clock;
  }

  @Override
  public List<EventSource<?, DynaJob>> prepareEventSources(EventSourceContext<DynaJob> context) {
    jobs.onDeletion(job -> records.forget(Specs.id(job)));
    return jobs.attach(context);
  }

  @Override
  public UpdateControl<DynaJob> reconcile(DynaJob job, Context<DynaJob> context) {
    // The garbage collector removes the pods of a job that is being deleted.
    return Unreadable.is(job) || job.isMarkedForDeletion() || records.stale(job)
        ? UpdateControl.noUpdate()
        : step(job, null);
  }

  private UpdateControl<DynaJob> step(DynaJob job, @Nullable String refusal) {
    JobState before = JobStates.of(job.getStatus());
    Optional<Observation> seen = observations.of(job, before, refusal);
    if (seen.isEmpty()) {
      return Recheck.soon();
    }
    Instant now = clock.instant();
    Step step = lifecycle.next(before, seen.get(), now);
    // Status first: if we die on the next line, our successor finishes the same step.
    if (!records.store(job, before, step.state(), now)) {
      return UpdateControl.noUpdate();
    }

    JobId id = Specs.id(job);
    Optional<Attempt> attempt = step.state().activeAttempt();
    observations.follow(id, step.state());
    step.delete().forEach(pod -> removals.delete(id, step.state().phase(), pod));
    if (before.phase().active() && attempt.isEmpty()) {
      pods.deleteKey(id, before.attemptCount());
    }
    Optional<String> refused = pods.create(job, step.state(), step.create());
    if (refused.isPresent()) {
      boolean lasting = now.isAfter(attempt.orElseThrow().placedAt().plus(REFUSAL_PATIENCE));
      return lasting && !records.stale(job) ? step(job, refused.get()) : Recheck.soon();
    }

    Stream<Instant> leftovers =
        step.delete().stream().filter(pod -> !pod.ended()).map(pod -> now.plus(LEFTOVER_CHECK));
    return Stream.concat(step.recheckAt().stream(), leftovers)
        .min(Comparator.naturalOrder())
        .map(when -> Recheck.<DynaJob>at(when, clock))
        .orElseGet(UpdateControl::noUpdate);
  }
}
