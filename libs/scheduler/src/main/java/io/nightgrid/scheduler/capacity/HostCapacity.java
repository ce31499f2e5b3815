package io.nightgrid.scheduler.capacity;

import io.nightgrid.scheduler.model.site.HostResources;
import io.nightgrid.scheduler.model.site.SchedulableHost;
import java.time.Instant;
import java.util.ArrayList;
import java.util.List;
import java.util.function.Predicate;

/** One host's allocations and free resources, while one cycle works through the queue. */
public final class HostCapacity {
  private final SchedulableHost host;
  private final boolean exclusive;
  private final int index;
  private final HostResources allocatable;
  private final Instant closes;
  private final List<HostAllocation> allocations;
  private HostResources free;
  private Instant reservedFrom = Instant.MAX;

  /**
   * Describes a host.
   *
   * @param index the host's position in its group, where 0 is the best
   * @param allocatable the resources that Nightgrid's jobs may use
   * @param closes {@link Instant#MAX} on a dedicated host
   */
  public HostCapacity(
      SchedulableHost host,
      int index,
      HostResources allocatable,
      Instant closes,
      List<HostAllocation> allocations) {
    this.host = host;
    this.exclusive = host.role() == SchedulableHost.Role.DESKTOP;
    this.index = index;
    this.allocatable = allocatable;
    this.closes = closes;
    this.allocations = new ArrayList<>(allocations);
    this.free = freeBeside(allocation -> true);
  }

  public SchedulableHost host() {
    return host;
  }

  int index() {
    return index;
  }

  public HostResources allocatable() {
    return allocatable;
  }

  public HostResources free() {
    return free;
  }

  Instant closes() {
    return closes;
  }

  List<HostAllocation> allocations() {
    return allocations;
  }

  /** Returns when a job that starts here now must be gone. */
  public Instant availableUntil() {
    return borrowed() ? reservedFrom : closes;
  }

  /** Returns whether a job that starts here would be backfilled into a reservation. */
  public boolean borrowed() {
    return reservedFrom.isBefore(closes);
  }

  /** Returns what is free beside the selected allocations. A desktop runs one job at a time. */
  HostResources freeBeside(Predicate<HostAllocation> remains) {
    HostResources left = allocatable;
    for (HostAllocation allocation : allocations) {
      if (remains.test(allocation)) {
        left = exclusive ? HostResources.NONE : left.minus(allocation.resources());
      }
    }
    return left;
  }

  void add(HostAllocation allocation) {
    allocations.add(allocation);
    free = freeBeside(each -> true);
  }

  void reserveFrom(Instant instant) {
    reservedFrom = instant;
  }
}
