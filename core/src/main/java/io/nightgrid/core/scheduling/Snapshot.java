package io.nightgrid.core.scheduling;

import io.nightgrid.core.calendar.Schedule;
import io.nightgrid.core.model.ActiveJob;
import io.nightgrid.core.model.Grant;
import io.nightgrid.core.model.Host;
import io.nightgrid.core.model.Pool;
import io.nightgrid.core.model.Tenant;
import io.nightgrid.core.model.WaitingJob;
import java.util.List;
import java.util.Map;
import java.util.Set;

/**
 * Everything that one plan is made from.
 *
 * @param lostHosts hosts whose heartbeat has stopped
 */
public record Snapshot(
    Site site,
    List<Host> hosts,
    Set<String> lostHosts,
    List<WaitingJob> waiting,
    List<ActiveJob> active,
    List<Tenant> tenants) {

  /**
   * What administrators have set up.
   *
   * @param windows by name
   * @param defaultSolvers those of {@code solvers} that are marked as the default
   * @param grants by namespace
   */
  public record Site(
      Map<String, Schedule> windows,
      List<Pool> pools,
      Set<String> solvers,
      List<String> defaultSolvers,
      Map<String, Grant> grants) {}
}
