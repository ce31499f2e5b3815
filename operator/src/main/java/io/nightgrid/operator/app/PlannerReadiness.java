package io.nightgrid.operator.app;

import io.nightgrid.operator.planner.Planner;
import jakarta.inject.Singleton;
import org.eclipse.microprofile.health.HealthCheck;
import org.eclipse.microprofile.health.HealthCheckResponse;
import org.eclipse.microprofile.health.Readiness;

/** The operator is ready once it has made a plan. */
@Readiness
@Singleton
final class PlannerReadiness implements HealthCheck {
  private final Planner planner;

  PlannerReadiness(Planner planner) {
    this.planner = planner;
  }

  @Override
  public HealthCheckResponse call() {
    return HealthCheckResponse.named("planner").status(planner.decisions().isPresent()).build();
  }
}
