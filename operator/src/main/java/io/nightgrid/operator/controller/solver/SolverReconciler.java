package io.nightgrid.operator.controller.solver;

import io.javaoperatorsdk.operator.api.reconciler.Context;
import io.javaoperatorsdk.operator.api.reconciler.ControllerConfiguration;
import io.javaoperatorsdk.operator.api.reconciler.EventSourceContext;
import io.javaoperatorsdk.operator.api.reconciler.Reconciler;
import io.javaoperatorsdk.operator.api.reconciler.UpdateControl;
import io.javaoperatorsdk.operator.processing.event.source.EventSource;
import io.javaoperatorsdk.operator.processing.retry.GradualRetry;
import io.nightgrid.api.v1alpha1.Solver;
import io.nightgrid.api.v1alpha1.SolverStatus;
import io.nightgrid.operator.cache.PrimaryResourceCache;
import io.nightgrid.operator.cache.ResourceCaches;
import io.nightgrid.operator.controller.OptimisticWriter;
import io.nightgrid.operator.controller.StatusConditionsBuilder;
import io.nightgrid.operator.deserialization.LenientResourceDeserializer;
import io.nightgrid.operator.mapping.SolverSpecValidator;
import java.time.Clock;
import java.util.List;

/** The one writer of a Solver's status. */
@ControllerConfiguration(name = "solver", generationAwareEventProcessing = false)
@GradualRetry(maxAttempts = -1, initialInterval = 500, maxInterval = 30_000)
public class SolverReconciler implements Reconciler<Solver> {
  private final PrimaryResourceCache<Solver> solvers;
  private final Clock clock;

  SolverReconciler(ResourceCaches caches, Clock clock) {
    this.solvers = caches.solvers();
    this.clock = clock;
  }

  @Override
  public List<EventSource<?, Solver>> prepareEventSources(EventSourceContext<Solver> context) {
    return solvers.attach(context);
  }

  @Override
  public UpdateControl<Solver> reconcile(Solver solver, Context<Solver> context) {
    SolverStatus stored = solver.getStatus();
    var conditions =
        new StatusConditionsBuilder(
            stored == null ? null : stored.conditions(), solver, clock.instant());
    if (LenientResourceDeserializer.isUnreadable(solver)) {
      conditions.stalled(
          LenientResourceDeserializer.REASON, LenientResourceDeserializer.whyUnreadable(solver));
    } else {
      SolverSpecValidator.problem(solver.getSpec())
          .ifPresentOrElse(
              problem -> conditions.stalled("InvalidSpec", problem),
              () -> conditions.ready("Valid", "The Solver can be used."));
    }
    var status = new SolverStatus(conditions.generation(), conditions.list());
    OptimisticWriter.status(context.getClient(), solver, new Solver(), status);
    return UpdateControl.noUpdate();
  }
}
