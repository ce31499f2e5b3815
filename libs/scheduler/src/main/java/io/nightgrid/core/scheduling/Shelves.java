package io.nightgrid.core.scheduling;

import static java.util.Objects.requireNonNull;

import io.nightgrid.core.model.Demand;
import java.time.Instant;
import java.util.ArrayList;
import java.util.BitSet;
import java.util.List;
import java.util.NavigableMap;
import java.util.TreeMap;

/**
 * The seats of a group that suit one kind of rank, shelved by how many such ranks each has room
 * for. The cost of a fit then grows with the gang, and not with the group.
 */
final class Shelves {
  private final List<Seat> seats;
  private final BitSet suitable;
  private final Kind kind;
  private final NavigableMap<Integer, BitSet> byRoom = new TreeMap<>();
  private long room;

  Shelves(List<Seat> seats, BitSet suitable, Kind kind) {
    this.suitable = suitable;
    this.seats = seats;
    this.kind = kind;
    suitable.stream().forEach(rank -> add(seats.get(rank)));
  }

  void add(Seat seat) {
    int ranks = ranksOn(seat);
    if (ranks > 0) {
      byRoom.computeIfAbsent(ranks, any -> new BitSet()).set(seat.rank());
      room += ranks;
    }
  }

  /** To be called before the seat changes. */
  void remove(Seat seat) {
    int ranks = ranksOn(seat);
    if (ranks > 0) {
      BitSet shelf = requireNonNull(byRoom.get(ranks));
      shelf.clear(seat.rank());
      if (shelf.isEmpty()) {
        byRoom.remove(ranks);
      }
      room -= ranks;
    }
  }

  /**
   * Picks the largest hosts, and then the smallest that holds the ranks left over. Takes nothing.
   *
   * @return a place for every rank, or an empty list
   */
  List<HostGroup.Share> pick(int ranks) {
    if (room < ranks) {
      return List.of();
    }
    var shares = new ArrayList<HostGroup.Share>();
    int missing = ranks;
    int size = byRoom.lastKey();
    int next = first(size);
    while (missing > size) {
      shares.add(new HostGroup.Share(seats.get(next), size));
      missing -= size;
      next = requireNonNull(byRoom.get(size)).nextSetBit(next + 1);
      if (next < 0) {
        size = byRoom.lowerKey(size);
        next = first(size);
      }
    }
    int smallest = byRoom.ceilingKey(missing);
    shares.add(new HostGroup.Share(seats.get(smallest == size ? next : first(smallest)), missing));
    return shares;
  }

  private int first(int size) {
    return requireNonNull(byRoom.get(size)).nextSetBit(0);
  }

  private int ranksOn(Seat seat) {
    return suitable.get(seat.rank()) && !seat.until().isBefore(kind.until())
        ? kind.rank().ranksIn(seat.free())
        : 0;
  }

  /** The demand of one rank, and the instant up to which a seat must be to be had. */
  record Kind(Demand rank, Instant until) {}
}
