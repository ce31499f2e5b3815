package io.nightgrid.scheduler.capacity;

import io.nightgrid.protocol.order.DesktopSharing;
import io.nightgrid.scheduler.model.job.JobResourceRequest;
import io.nightgrid.scheduler.model.site.HostResources;
import io.nightgrid.scheduler.model.site.SchedulableHost;
import java.time.Instant;
import java.util.ArrayList;
import java.util.List;
import java.util.function.Predicate;

/** One host's allocations and free resources, while one cycle works through the queue. */
public final class HostCapacity {
  private final SchedulableHost host;
  private final boolean desktop;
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
    this.desktop = host.role() == SchedulableHost.Role.DESKTOP;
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

  /** Returns how many of a job's ranks fit now. */
  public int ranksThatFit(JobResourceRequest request) {
    return ranksThatFit(request, free);
  }

  /** Returns how many of a job's ranks fit into a part of this host. */
  int ranksThatFit(JobResourceRequest request, HostResources part) {
    return request.ranksThatFit(usable(request.largestSharedDesktop(), part));
  }

  /** Returns what a job may count on in a part of this host. */
  HostResources usable(int largestSharedDesktop, HostResources part) {
    if (!desktop || part.cores() == allocatable.cores()) {
      return part;
    }
    return allowsSharing(largestSharedDesktop)
        ? new HostResources(
            part.cores(), DesktopSharing.usableMemory(part.memoryBytes()), part.scratchBytes())
        : HostResources.NONE;
  }

  /** Returns whether other jobs may run here beside that many ranks of this one. */
  public boolean leavesRoom(JobResourceRequest request, int ranks) {
    return allowsSharing(request.largestSharedDesktop()) && ranks < allocatable.cores();
  }

  private boolean allowsSharing(int largestSharedDesktop) {
    return !desktop || allocatable.cores() <= largestSharedDesktop;
  }

  /**
   * Returns what is free beside the selected allocations. A desktop's agent gives each core its
   * part of the memory, so a core whose part is taken is not free.
   */
  HostResources freeBeside(Predicate<HostAllocation> remains) {
    long memoryPerCore = desktop ? allocatable.memoryBytes() / Math.max(1, allocatable.cores()) : 0;
    HostResources left = allocatable;
    for (HostAllocation allocation : allocations) {
      if (remains.test(allocation)) {
        if (!allowsSharing(allocation.largestSharedDesktop())) {
          return HostResources.NONE;
        }
        HostResources held = allocation.resources();
        long memory =
            desktop
                ? DesktopSharing.bookedMemory(held.memoryBytes(), held.cores(), memoryPerCore)
                : held.memoryBytes();
        left = left.minus(new HostResources(held.cores(), memory, held.scratchBytes()));
      }
    }
    return memoryPerCore == 0 || left.memoryBytes() / memoryPerCore >= left.cores()
        ? left
        : new HostResources(
            (int) (left.memoryBytes() / memoryPerCore), left.memoryBytes(), left.scratchBytes());
  }

  void add(HostAllocation allocation) {
    allocations.add(allocation);
    free = freeBeside(each -> true);
  }

  void reserveFrom(Instant instant) {
    reservedFrom = instant;
  }
}
