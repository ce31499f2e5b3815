package io.nightgrid.operator.controller.pool;

import io.javaoperatorsdk.operator.api.reconciler.Context;
import io.javaoperatorsdk.operator.api.reconciler.ControllerConfiguration;
import io.javaoperatorsdk.operator.api.reconciler.EventSourceContext;
import io.javaoperatorsdk.operator.api.reconciler.Reconciler;
import io.javaoperatorsdk.operator.api.reconciler.UpdateControl;
import io.javaoperatorsdk.operator.processing.event.source.EventSource;
import io.javaoperatorsdk.operator.processing.retry.GradualRetry;
import io.nightgrid.api.v1alpha1.DesktopPool;
import io.nightgrid.api.v1alpha1.DesktopPoolStatus;
import io.nightgrid.operator.cache.PrimaryResourceCache;
import io.nightgrid.operator.cache.ResourceCaches;
import io.nightgrid.operator.controller.OptimisticWriter;
import io.nightgrid.operator.controller.ReconcileRescheduler;
import io.nightgrid.operator.deserialization.LenientResourceDeserializer;
import io.nightgrid.operator.planner.PlannerLoop;
import io.nightgrid.operator.planner.PublishedPlan;
import io.nightgrid.scheduler.calendar.WindowCalendar;
import io.nightgrid.scheduler.model.plan.SchedulingPlan;
import java.time.Clock;
import java.time.Instant;
import java.util.List;
import java.util.Optional;

/** The one writer of a DesktopPool's status. */
@ControllerConfiguration(name = "desktoppool", generationAwareEventProcessing = false)
@GradualRetry(maxAttempts = -1, initialInterval = 500, maxInterval = 30_000)
public class DesktopPoolReconciler implements Reconciler<DesktopPool> {
  private final PrimaryResourceCache<DesktopPool> pools;
  private final PlannerLoop planner;
  private final Clock clock;

  DesktopPoolReconciler(ResourceCaches caches, PlannerLoop planner, Clock clock) {
    this.pools = caches.pools();
    this.planner = planner;
    this.clock = clock;
  }

  @Override
  public List<EventSource<?, DesktopPool>> prepareEventSources(
      EventSourceContext<DesktopPool> context) {
    return pools.attach(context);
  }

  @Override
  public UpdateControl<DesktopPool> reconcile(DesktopPool pool, Context<DesktopPool> context) {
    if (LenientResourceDeserializer.isUnreadable(pool)) {
      DesktopPoolStatus status = PoolStatusBuilder.ofUnreadable(pool, clock.instant());
      OptimisticWriter.status(context.getClient(), pool, new DesktopPool(), status);
      return UpdateControl.noUpdate();
    }
    Optional<PublishedPlan> decisions = planner.published();
    if (decisions.isEmpty()) {
      return ReconcileRescheduler.soon();
    }
    SchedulingPlan plan = decisions.get().plan();
    Instant now = clock.instant();
    OptimisticWriter.status(
        context.getClient(), pool, new DesktopPool(), PoolStatusBuilder.of(pool, plan, now));
    // A window's edge changes the conditions even if it changes no desktop.
    WindowCalendar calendar = plan.windows().get(pool.getSpec().timeWindowName());
    return calendar == null
        ? UpdateControl.noUpdate()
        : ReconcileRescheduler.at(calendar.nextChange(now), clock);
  }
}
