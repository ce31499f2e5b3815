package io.nightgrid.scheduler.capacity;

import static java.util.Objects.requireNonNullElse;

import io.nightgrid.protocol.order.OrderSizeLimit;
import io.nightgrid.scheduler.model.job.HostRequirements;
import io.nightgrid.scheduler.model.job.JobResourceRequest;
import io.nightgrid.scheduler.model.site.SchedulableHost;
import java.time.Instant;
import java.util.ArrayList;
import java.util.BitSet;
import java.util.HashMap;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.NavigableSet;
import java.util.Optional;
import java.util.TreeSet;
import java.util.function.BiFunction;
import java.util.function.IntFunction;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/**
 * Hosts on which one gang may be spread: one machine type, in one pool or all dedicated, and all
 * agents or all real kubelets, since these have different networks and installations. Hosts that
 * others can't reach have groups of their own, in which a gang gets one host.
 */
public final class CompatibleHostGroup {
  public static final int MAX_HOSTS_PER_GANG = OrderSizeLimit.MAX_HOSTS;

  private final HostSource source;
  private final List<HostCapacity> hosts = new ArrayList<>();
  private final Map<FreeCapacityIndex.Key, FreeCapacityIndex> indexes = new HashMap<>();

  /** The few instants at which the group's hosts close or become reserved. */
  private final NavigableSet<Instant> deadlines = new TreeSet<>();

  private final Map<HostRequirements, BitSet> matching = new HashMap<>();

  /** The few sizes of the group's desktops, in cores. Jobs that share the same use one index. */
  private final NavigableSet<Integer> desktopSizes = new TreeSet<>(List.of(0));

  private long freeCores;
  private @Nullable String reservedFor;

  private CompatibleHostGroup(HostSource source) {
    this.source = source;
  }

  /** Groups hosts, given best first, by type. The group with the best host comes first. */
  public static List<CompatibleHostGroup> of(
      HostSource source,
      List<SchedulableHost> hosts,
      BiFunction<SchedulableHost, Integer, HostCapacity> capacityOf) {
    var groups = new LinkedHashMap<Kind, CompatibleHostGroup>();
    for (SchedulableHost host : hosts) {
      var kind =
          new Kind(host.machine().type(), host.machine().runsContainers(), host.singleHostOnly());
      CompatibleHostGroup group =
          groups.computeIfAbsent(kind, first -> new CompatibleHostGroup(source));
      HostCapacity capacity = capacityOf.apply(host, group.hosts.size());
      group.hosts.add(capacity);
      group.deadlines.add(capacity.availableUntil());
      if (host.role() == SchedulableHost.Role.DESKTOP) {
        group.desktopSizes.add(capacity.allocatable().cores());
      }
      group.freeCores += capacity.free().cores();
    }
    return List.copyOf(groups.values());
  }

  /** Groups hosts as they would be with no job and no window. */
  public static List<CompatibleHostGroup> whenIdle(HostSource source, List<SchedulableHost> hosts) {
    return of(
        source,
        hosts,
        (host, index) ->
            new HostCapacity(host, index, host.machine().allocatable(), Instant.MAX, List.of()));
  }

  public HostSource source() {
    return source;
  }

  public List<HostCapacity> hosts() {
    return hosts;
  }

  /** Returns the indices of the matching hosts. Callers must not change the set. */
  BitSet matching(HostRequirements requirements) {
    return matching.computeIfAbsent(
        requirements,
        any -> {
          var indices = new BitSet(hosts.size());
          hosts.forEach(each -> indices.set(each.index(), requirements.metBy(each.host())));
          return indices;
        });
  }

  /** Returns the UID of the one job that has a reservation here, if any has. */
  public @Nullable String reservedFor() {
    return reservedFor;
  }

  /**
   * Finds capacity for all ranks until the given instant, without allocating it. The search prefers
   * the hosts that stay available longest, and then the fewest hosts.
   */
  public Optional<Fit> fit(JobResourceRequest request, Instant until) {
    return fit(request, until, request.ranks());
  }

  /** Finds capacity likewise, with no more than that many ranks on a host. */
  public Optional<Fit> fit(JobResourceRequest request, Instant until, int mostPerHost) {
    Instant earliest = deadlines.ceiling(until);
    if (freeCores < request.ranks()
        || earliest == null
        || !request.roles().contains(source.role())) {
      return Optional.empty();
    }
    Optional<Fit> any = fitUpTo(request, earliest, mostPerHost);
    if (any.isPresent()) {
      for (Instant deadline : deadlines.tailSet(earliest, false).descendingSet()) {
        Optional<Fit> longer = fitUpTo(request, deadline, mostPerHost);
        if (longer.isPresent()) {
          return longer;
        }
      }
    }
    return any;
  }

  private Optional<Fit> fitUpTo(JobResourceRequest request, Instant deadline, int mostPerHost) {
    int shared = requireNonNullElse(desktopSizes.floor(request.largestSharedDesktop()), 0);
    List<RankAssignment> assignments =
        indexes
            .computeIfAbsent(
                new FreeCapacityIndex.Key(request.oneRank(), shared, deadline),
                kind -> new FreeCapacityIndex(hosts, matching(request.requirements()), kind))
            .pick(request.ranks(), mostPerHost);
    return assignments.isEmpty()
            || (assignments.size() > 1 && hosts.get(0).host().singleHostOnly())
            || assignments.size() > MAX_HOSTS_PER_GANG
            || idleHosts(assignments.stream().map(RankAssignment::capacity)) > source.hostsLeft()
        ? Optional.empty()
        : Optional.of(new Fit(this, assignments));
  }

  /** Allocates a fit. The function gives the allocation for a number of ranks on one host. */
  public void allocate(Fit fit, IntFunction<HostAllocation> allocation) {
    source.use(idleHosts(fit.hosts()));
    for (RankAssignment assignment : fit.assignments()) {
      HostCapacity capacity = assignment.capacity();
      indexes.values().forEach(each -> each.remove(capacity));
      freeCores -= capacity.free().cores();
      capacity.add(allocation.apply(assignment.ranks()));
      freeCores += capacity.free().cores();
      indexes.values().forEach(each -> each.add(capacity));
    }
  }

  /** A desktop that has a job already counts toward its pool's size. */
  private static int idleHosts(Stream<HostCapacity> capacities) {
    return (int) capacities.filter(capacity -> capacity.allocations().isEmpty()).count();
  }

  /** Restricts the hosts to jobs that are gone by the given instant. */
  public void reserve(String jobUid, List<HostCapacity> reserved, Instant from) {
    reservedFor = jobUid;
    reserved.forEach(capacity -> capacity.reserveFrom(from));
    deadlines.add(from);
    indexes.clear();
    source.use(idleHosts(reserved.stream()));
  }

  private record Kind(String machineType, boolean containers, boolean singleHostOnly) {}

  /** The ranks that one host gets. */
  public record RankAssignment(HostCapacity capacity, int ranks) {}

  /** Free capacity for a whole gang. The leader's host comes first. */
  public record Fit(CompatibleHostGroup group, List<RankAssignment> assignments) {
    public Stream<HostCapacity> hosts() {
      return assignments.stream().map(RankAssignment::capacity);
    }
  }
}
