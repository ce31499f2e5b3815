package io.nightgrid.core.scheduling;

import io.nightgrid.core.model.Demand;
import io.nightgrid.core.model.Host;
import io.nightgrid.core.model.Needs;
import io.nightgrid.protocol.order.OrderSizeLimit;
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
 * agents or all real kubelets, since these have different networks and installations.
 */
final class HostGroup {
  static final int MOST_HOSTS_OF_A_GANG = OrderSizeLimit.MAX_HOSTS;

  private final Source source;
  private final List<Seat> seats = new ArrayList<>();
  private final Map<Shelves.Kind, Shelves> shelves = new HashMap<>();

  /** The few instants at which its seats close or are reserved. */
  private final NavigableSet<Instant> deadlines = new TreeSet<>();

  private final Map<Needs, BitSet> meeting = new HashMap<>();
  private long freeCores;
  private @Nullable String reservedFor;

  private HostGroup(Source source) {
    this.source = source;
  }

  /** Groups hosts, given best first, by type. The group with the best host comes first. */
  static List<HostGroup> of(
      Source source, List<Host> hosts, BiFunction<Host, Integer, Seat> seating) {
    var groups = new LinkedHashMap<Kind, HostGroup>();
    for (Host host : hosts) {
      var kind = new Kind(host.machine().type(), host.machine().runsContainers());
      HostGroup group = groups.computeIfAbsent(kind, first -> new HostGroup(source));
      Seat seat = seating.apply(host, group.seats.size());
      group.seats.add(seat);
      group.deadlines.add(seat.until());
      group.freeCores += seat.free().cores();
    }
    return List.copyOf(groups.values());
  }

  Source source() {
    return source;
  }

  List<Seat> seats() {
    return seats;
  }

  /** Returns the ranks of the seats whose hosts meet the needs. It must not be changed. */
  BitSet meeting(Needs needs) {
    return meeting.computeIfAbsent(
        needs,
        any -> {
          var ranks = new BitSet(seats.size());
          seats.forEach(seat -> ranks.set(seat.rank(), needs.metBy(seat.host())));
          return ranks;
        });
  }

  /** Returns the UID of the one job that has a reservation here, if any has. */
  @Nullable String reservedFor() {
    return reservedFor;
  }

  /**
   * Finds room for every rank up to the given instant, or for none. It uses the hosts that can be
   * had longest, and as few of them as will do. Takes nothing.
   */
  Optional<Fit> fit(Demand demand, Instant until) {
    Instant earliest = deadlines.ceiling(until);
    if (freeCores < demand.ranks() || earliest == null || !demand.roles().contains(source.role())) {
      return Optional.empty();
    }
    Optional<Fit> any = fitUpTo(demand, earliest);
    if (any.isPresent()) {
      for (Instant deadline : deadlines.tailSet(earliest, false).descendingSet()) {
        Optional<Fit> longer = fitUpTo(demand, deadline);
        if (longer.isPresent()) {
          return longer;
        }
      }
    }
    return any;
  }

  private Optional<Fit> fitUpTo(Demand demand, Instant deadline) {
    List<Share> shares =
        shelves
            .computeIfAbsent(
                new Shelves.Kind(demand.oneRank(), deadline),
                kind -> new Shelves(seats, meeting(demand.needs()), kind))
            .pick(demand.ranks());
    return shares.isEmpty() || shares.size() > Math.min(source.places(), MOST_HOSTS_OF_A_GANG)
        ? Optional.empty()
        : Optional.of(new Fit(this, shares));
  }

  /** Takes the room of a fit, with the stay that each number of ranks makes. */
  void take(Fit fit, IntFunction<Stay> stay) {
    for (Share share : fit.shares()) {
      Seat seat = share.seat();
      shelves.values().forEach(each -> each.remove(seat));
      freeCores -= seat.free().cores();
      seat.add(stay.apply(share.ranks()));
      freeCores += seat.free().cores();
      shelves.values().forEach(each -> each.add(seat));
    }
    source.use(fit.shares().size());
  }

  /** From now on, the seats are only for jobs that are gone by the given instant. */
  void reserve(String jobUid, List<Seat> reserved, Instant from) {
    reservedFor = jobUid;
    reserved.forEach(seat -> seat.reserveFrom(from));
    deadlines.add(from);
    shelves.clear();
    source.use((int) reserved.stream().filter(seat -> seat.stays().isEmpty()).count());
  }

  private record Kind(String machineType, boolean containers) {}

  /** The ranks that one host gets. */
  record Share(Seat seat, int ranks) {}

  /** Room for a whole gang. The leader comes first. */
  record Fit(HostGroup group, List<Share> shares) {
    Stream<Seat> seats() {
      return shares.stream().map(Share::seat);
    }
  }
}
