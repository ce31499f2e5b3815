package io.nightgrid.scheduler.explain;

import io.nightgrid.scheduler.capacity.HostCapacity;
import io.nightgrid.scheduler.capacity.HostOccupancy;
import io.nightgrid.scheduler.capacity.PoolAllocator;
import io.nightgrid.scheduler.model.plan.ClusterSnapshot;
import io.nightgrid.scheduler.model.plan.SchedulingPlan;
import io.nightgrid.scheduler.model.site.CordonMarker;
import io.nightgrid.scheduler.model.site.HostResources;
import io.nightgrid.scheduler.model.site.SchedulableHost;
import io.nightgrid.scheduler.placement.PlacementResult;
import java.time.Instant;
import java.util.List;

/** A plan with the inputs of its cycle, and each job's result in queue order. */
public record SchedulingCycleTrace(
    ClusterSnapshot snapshot,
    Instant now,
    List<SchedulableHost> dedicated,
    List<PoolAllocator> allocators,
    HostOccupancy occupancy,
    List<PlacementResult> results,
    SchedulingPlan plan) {

  /**
   * Returns whether a host answers or will wake for its window, and no administrator keeps it from
   * jobs.
   */
  boolean inService(SchedulableHost host) {
    boolean allowed =
        host.role() == SchedulableHost.Role.DEDICATED
            ? !host.cordoned() && host.unfitReason() == null
            : !CordonMarker.byAdministrator(host.cordoned(), host.labels());
    boolean willWake =
        host.asleep() && host.wantedUntil() != null && host.wantedUntil().isAfter(now);
    return allowed && !host.held() && (willWake || !snapshot.lostHosts().contains(host.name()));
  }

  /** Returns the host's capacity with the jobs that were on it before this plan. */
  HostCapacity capacityOf(SchedulableHost host) {
    HostResources others = snapshot.otherPods().getOrDefault(host.name(), HostResources.NONE);
    HostResources left = host.machine().allocatable().minus(others);
    return new HostCapacity(host, 0, left, Instant.MAX, occupancy.allocationsOn(host));
  }
}
