package io.nightgrid.operator.app;

import io.nightgrid.operator.leaderelection.LeaderElection;
import io.nightgrid.operator.planner.PlannerLoop;
import jakarta.inject.Singleton;
import org.eclipse.microprofile.health.HealthCheck;
import org.eclipse.microprofile.health.HealthCheckResponse;
import org.eclipse.microprofile.health.Readiness;

/** A leader is ready once it has made a plan, and a standby once it has found the leader. */
@Readiness
@Singleton
final class ReplicaReadinessCheck implements HealthCheck {
  private final LeaderElection election;
  private final PlannerLoop planner;

  ReplicaReadinessCheck(LeaderElection election, PlannerLoop planner) {
    this.election = election;
    this.planner = planner;
  }

  @Override
  public HealthCheckResponse call() {
    return HealthCheckResponse.named("replica")
        .status(election.standingBy() || planner.published().isPresent())
        .build();
  }
}
