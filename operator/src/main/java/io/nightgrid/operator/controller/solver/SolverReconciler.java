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
import io.nightgrid.operator.cluster.Caches;
import io.nightgrid.operator.cluster.Primary;
import io.nightgrid.operator.cluster.SolverProblems;
import io.nightgrid.operator.cluster.Unreadable;
import io.nightgrid.operator.controller.Conditions;
import io.nightgrid.operator.controller.Writes;
import java.time.Clock;
import java.util.List;

/** The one writer of a Solver's status. */
@ControllerConfiguration(name = "solver", generationAwareEventProcessing = false)
@GradualRetry(maxAttempts = -1, initialInterval = 500, maxInterval = 30_000)
public class SolverReconciler implements Reconciler<Solver> {
  private final Primary<Solver> solvers;
  private final Clock clock;

  SolverReconciler(Caches caches, Clock clock) {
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
        new Conditions(stored == null ? null : stored.conditions(), solver, clock.instant());
    if (Unreadable.is(solver)) {
      conditions.stalled(Unreadable.REASON, Unreadable.why(solver));
    } else {
      SolverProblems.of(solver.getSpec())
          .ifPresentOrElse(
              problem -> conditions.stalled("InvalidSpec", problem),
              () -> conditions.ready("Valid", "The Solver can be used."));
    }
    var status = new SolverStatus(conditions.generation(), conditions.list());
    if (!status.equals(stored)) {
      Writes.status(context.getClient(), solver, new Solver(), status);
    }
    return UpdateControl.noUpdate();
  }
}
