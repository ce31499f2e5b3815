package io.nightgrid.core.scheduling;

import io.nightgrid.core.calendar.Schedule;
import io.nightgrid.core.model.ActiveJob;
import io.nightgrid.core.model.Grant;
import io.nightgrid.core.model.Host;
import io.nightgrid.core.model.LicensePool;
import io.nightgrid.core.model.Pool;
import io.nightgrid.core.model.QueueRules;
import io.nightgrid.core.model.Resources;
import io.nightgrid.core.model.SolverRules;
import io.nightgrid.core.model.Tenant;
import io.nightgrid.core.model.WaitingJob;
import java.util.List;
import java.util.Map;
import java.util.Set;

/**
 * Everything that one plan is made from.
 *
 * @param lostHosts hosts whose heartbeat has stopped
 * @param otherPods what pods that aren't Nightgrid's request, by host
 */
public record Snapshot(
    Site site,
    List<Host> hosts,
    Set<String> lostHosts,
    List<WaitingJob> waiting,
    List<ActiveJob> active,
    List<Tenant> tenants,
    Map<String, Resources> otherPods) {

  /**
   * What administrators have set up. Maps are by name.
   *
   * @param defaultSolvers those of {@code solvers} that are marked as the default
   * @param grants by namespace
   * @param shares each namespace's weight in the fair share; 1 where absent
   */
  public record Site(
      Map<String, Schedule> windows,
      List<Pool> pools,
      Map<String, SolverRules> solvers,
      List<String> defaultSolvers,
      Map<String, Grant> grants,
      Map<String, Integer> shares,
      List<QueueRules> queues,
      Map<String, LicensePool> licenses) {}
}
