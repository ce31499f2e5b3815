package io.nightgrid.core.scheduling;

import io.nightgrid.core.model.Host;
import io.nightgrid.core.model.Resources;
import java.time.Instant;
import java.util.List;

/**
 * A plan, and how it came about.
 *
 * @param turns in the order of the queue
 */
record Workings(
    Snapshot snapshot,
    Instant now,
    List<Host> dedicated,
    List<Lending> lendings,
    Occupancy occupancy,
    List<Turn> turns,
    Plan plan) {

  /** Returns whether a host answers, and no administrator keeps it from jobs. */
  boolean inService(Host host) {
    boolean allowed =
        host.role() == Host.Role.DEDICATED
            ? !host.cordoned() && host.unfit() == null
            : !Cordons.byAdministrator(host.cordoned(), host.labels());
    return allowed && !host.held() && !snapshot.lostHosts().contains(host.name());
  }

  /** Returns a host with the jobs that were on it before this plan. */
  Seat seat(Host host) {
    Resources others = snapshot.otherPods().getOrDefault(host.name(), Resources.NONE);
    return new Seat(
        host, 0, host.machine().allocatable().minus(others), Instant.MAX, occupancy.on(host));
  }
}
