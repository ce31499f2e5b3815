package io.nightgrid.core.scheduling;

import io.nightgrid.core.model.Demand;
import io.nightgrid.core.model.Host;
import io.nightgrid.core.model.Resources;
import java.util.ArrayList;
import java.util.Collections;
import java.util.Comparator;
import java.util.HashMap;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.NavigableSet;
import java.util.Optional;
import java.util.Set;
import java.util.TreeSet;
import java.util.function.Function;
import org.jspecify.annotations.Nullable;

/**
 * Hosts on which one gang may be spread: one machine type, in one pool or all dedicated.
 *
 * <p>Hosts with equal room share a shelf, so the cost of a fit grows with the kinds of host and not
 * with their number.
 */
final class HostGroup {
  private final String machineType;
  private final @Nullable Lending lending;
  private final Map<Resources, NavigableSet<Seat>> shelves = new HashMap<>();
  private long freeCores;

  private HostGroup(String machineType, @Nullable Lending lending) {
    this.machineType = machineType;
    this.lending = lending;
  }

  /** Groups hosts, given best first, by type. The group with the best host comes first. */
  static List<HostGroup> of(
      @Nullable Lending lending, List<Host> hosts, Function<Host, Resources> room) {
    var groups = new LinkedHashMap<String, HostGroup>();
    for (int rank = 0; rank < hosts.size(); rank++) {
      Host host = hosts.get(rank);
      groups
          .computeIfAbsent(host.machine().type(), type -> new HostGroup(type, lending))
          .add(new Seat(host, rank, room.apply(host)));
    }
    return List.copyOf(groups.values());
  }

  String machineType() {
    return machineType;
  }

  /** Returns the group's pool, or null if its hosts are dedicated. */
  @Nullable Lending lending() {
    return lending;
  }

  /** Finds room for every rank on as few hosts as will do, or for none. Takes nothing. */
  Optional<Fit> fit(Demand demand) {
    Host.Role role = lending == null ? Host.Role.DEDICATED : Host.Role.DESKTOP;
    if (freeCores < demand.ranks() || !demand.roles().contains(role)) {
      return Optional.empty();
    }
    var candidates = new ArrayList<Seat>();
    long room = 0;
    for (Map.Entry<Resources, NavigableSet<Seat>> shelf : shelves.entrySet()) {
      int each = demand.ranksIn(shelf.getKey());
      if (each > 0) {
        room += (long) each * shelf.getValue().size();
        candidates.add(shelf.getValue().first());
      }
    }
    return room < demand.ranks() ? Optional.empty() : Optional.of(choose(demand, candidates));
  }

  /** Takes the largest hosts, and then the smallest that holds the ranks left over. */
  private Fit choose(Demand demand, List<Seat> candidates) {
    var shares = new ArrayList<Share>();
    int missing = demand.ranks();
    while (missing > 0) {
      int wanted = missing;
      Seat seat =
          Collections.min(
              candidates,
              Comparator.<Seat>comparingInt(
                      each -> Math.max(0, wanted - demand.ranksIn(each.free())))
                  .thenComparingInt(each -> demand.ranksIn(each.free()))
                  .thenComparingInt(Seat::rank));
      candidates.remove(seat);
      Optional.ofNullable(shelf(seat).higher(seat)).ifPresent(candidates::add);
      int ranks = Math.min(missing, demand.ranksIn(seat.free()));
      shares.add(new Share(seat, ranks));
      missing -= ranks;
    }
    return new Fit(this, shares);
  }

  /** Takes the room of a fit. A desktop has one job at a time, so nothing of it is left. */
  void take(Fit fit, Demand demand) {
    for (Share share : fit.shares()) {
      Seat seat = share.seat();
      shelf(seat).remove(seat);
      shelves.remove(seat.free(), Set.of());
      freeCores -= seat.free().cores();
      if (lending == null) {
        add(new Seat(seat.host(), seat.rank(), seat.free().minus(demand.share(share.ranks()))));
      }
    }
  }

  private void add(Seat seat) {
    if (seat.free().cores() > 0) {
      shelf(seat).add(seat);
      freeCores += seat.free().cores();
    }
  }

  private NavigableSet<Seat> shelf(Seat seat) {
    return shelves.computeIfAbsent(
        seat.free(), free -> new TreeSet<>(Comparator.comparingInt(Seat::rank)));
  }

  /** A host, its place in the ranking and its room. */
  record Seat(Host host, int rank, Resources free) {}

  /** The ranks that one host gets. */
  record Share(Seat seat, int ranks) {
    Host host() {
      return seat.host();
    }
  }

  /** Room for a whole gang. The leader comes first. */
  record Fit(HostGroup group, List<Share> shares) {}
}
