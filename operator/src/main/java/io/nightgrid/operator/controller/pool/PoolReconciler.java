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
import io.nightgrid.core.scheduling.DesktopState;
import io.nightgrid.core.scheduling.Plan;
import io.nightgrid.operator.cluster.Caches;
import io.nightgrid.operator.cluster.Primary;
import io.nightgrid.operator.controller.Conditions;
import io.nightgrid.operator.controller.Recheck;
import io.nightgrid.operator.controller.Writes;
import io.nightgrid.operator.planner.Decisions;
import io.nightgrid.operator.planner.Planner;
import java.time.Clock;
import java.util.Collections;
import java.util.List;
import java.util.Optional;

/** The one writer of a DesktopPool's status. */
@ControllerConfiguration(name = "desktoppool", generationAwareEventProcessing = false)
@GradualRetry(maxAttempts = -1, initialInterval = 500, maxInterval = 30_000)
public class PoolReconciler implements Reconciler<DesktopPool> {
  private final Primary<DesktopPool> pools;
  private final Planner planner;
  private final Clock clock;

  PoolReconciler(Caches caches, Planner planner, Clock clock) {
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

    Optional<Decisions> decisions = planner.decisions();
    if (decisions.isEmpty()) {
      return Recheck.soon();
    }
    DesktopPoolStatus status = status(pool, decisions.get().plan());
    if (!status.equals(pool.getStatus())) {
      Writes.status(context.getClient(), pool, new DesktopPool(), status);
    }
    return UpdateControl.noUpdate();
  }

  private DesktopPoolStatus status(DesktopPool pool, Plan plan) {
    String window = pool.getSpec().timeWindowName();
    var conditions =
        new Conditions(
            pool.getStatus() == null ? null : pool.getStatus().conditions(), pool, clock.instant());
    if (plan.windows().containsKey(window)) {
      conditions.set(
          "Ready",
          true,
          "Valid",
          "Desktops are lent while TimeWindow %s is open.".formatted(window));
    } else {
      conditions.set(
          "Ready",
          false,
          "NoWindow",
          "No desktop is lent, because TimeWindow %s is missing or not ready. Create or correct it, or change spec.timeWindowName."
              .formatted(window));
    }
    List<DesktopState> states =
        plan.desktops().values().stream()
            .filter(desktop -> pool.getMetadata().getName().equals(desktop.pool()))
            .map(Plan.Desktop::state)
            .toList();
    return new DesktopPoolStatus(
        states.size(),
        (int) states.stream().filter(DesktopState::fit).count(),
        (int) states.stream().filter(DesktopState::open).count(),
        Collections.frequency(states, DesktopState.BUSY),
        conditions.list());
  }
}
