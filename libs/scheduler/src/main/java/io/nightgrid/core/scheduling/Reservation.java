package io.nightgrid.core.scheduling;

import io.nightgrid.core.model.Demand;
import io.nightgrid.core.model.Resources;
import java.time.Duration;
import java.time.Instant;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.List;
import java.util.Optional;
import java.util.function.Function;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/**
 * Hosts of one group that are kept for a job which has no room yet. It is worked out anew in each
 * cycle. It can only move earlier, since whatever starts on its hosts leaves before it begins.
 *
 * @param at when the job can start; {@link Instant#MAX} if nobody knows, and then nothing borrows
 * @param missing the ranks that have no room now
 */
record Reservation(HostGroup group, List<Seat> seats, Instant at, int missing) {
  static final Comparator<Reservation> SOONEST =
      Comparator.comparing(Reservation::at).thenComparingInt(Reservation::missing);

  /**
   * Returns what the job should keep in the group, or nothing if no wait there would help.
   *
   * @param stay how long it needs its hosts; null for as long as it takes
   */
  static Optional<Reservation> in(
      HostGroup group, Candidate job, @Nullable Duration stay, Instant now) {
    Demand demand = job.demand();
    if (group.reservedFor() != null || !demand.roles().contains(group.source().role())) {
      return Optional.empty();
    }
    var search = new Search(group, demand, job.job().id().uid(), stay);
    List<Seat> suitable =
        search
            .openAt(
                now, group.meeting(demand.needs()).stream().mapToObj(group.seats()::get).toList())
            .stream()
            .filter(seat -> demand.ranksIn(seat.capacity()) > 0)
            .toList();
    if (!search.everFits(suitable)) {
      return Optional.empty();
    }
    List<Seat> reachable = search.withinPlaces(suitable);
    int missing = demand.ranks() - search.room(reachable, Seat::free);
    Optional<Reservation> timed =
        search
            .firstChance(reachable, now)
            .map(
                at ->
                    new Reservation(
                        group, search.cover(search.openAt(at, reachable), at), at, missing))
            .filter(found -> !found.seats().isEmpty());
    // If every job in the way is known to outlast the window, the next opening is soon enough.
    boolean hope =
        reachable.size() < suitable.size()
            || suitable.stream()
                .flatMap(seat -> seat.stays().stream())
                .anyMatch(each -> !each.estimated());
    return timed.isEmpty() && hope
        ? Optional.of(
            new Reservation(group, search.cover(suitable, Instant.MAX), Instant.MAX, missing))
        : timed;
  }

  boolean timed() {
    return !at.equals(Instant.MAX);
  }

  /** Returns the UIDs of the jobs that borrowed its hosts and can stop early. */
  Stream<String> borrowers(String jobUid) {
    return seats.stream()
        .flatMap(seat -> seat.stays().stream())
        .filter(stay -> jobUid.equals(stay.recallableBy()))
        .map(Stay::jobUid);
  }

  private record Search(HostGroup group, Demand demand, String jobUid, @Nullable Duration stay) {
    List<Seat> openAt(Instant start, List<Seat> seats) {
      Instant until = stay == null ? Instant.MAX : start.plus(stay);
      return seats.stream().filter(seat -> !seat.closes().isBefore(until)).toList();
    }

    boolean everFits(List<Seat> seats) {
      return seats.stream()
              .map(seat -> demand.ranksIn(seat.capacity()))
              .sorted(Comparator.reverseOrder())
              .limit(Math.min(group.source().size(), HostGroup.MOST_HOSTS_OF_A_GANG))
              .mapToLong(Integer::longValue)
              .sum()
          >= demand.ranks();
    }

    /** Leaves out the idle desktops that the pool's size keeps shut. */
    List<Seat> withinPlaces(List<Seat> seats) {
      return Stream.concat(
              seats.stream().filter(seat -> !seat.stays().isEmpty()),
              seats.stream().filter(seat -> seat.stays().isEmpty()).limit(group.source().places()))
          .toList();
    }

    /** Room only grows with time, so the first instant with enough can be found by halving. */
    Optional<Instant> firstChance(List<Seat> seats, Instant now) {
      Stream<Instant> ends = seats.stream().flatMap(seat -> seat.stays().stream()).map(Stay::end);
      List<Instant> times =
          Stream.concat(
                  Stream.of(now), ends.filter(end -> end.isAfter(now) && end.isBefore(Instant.MAX)))
              .distinct()
              .sorted()
              .toList();
      int low = 0;
      int high = times.size();
      while (low < high) {
        int middle = (low + high) / 2;
        if (room(seats, seat -> freeAt(seat, times.get(middle))) >= demand.ranks()) {
          high = middle;
        } else {
          low = middle + 1;
        }
      }
      return times.stream().skip(low).findFirst();
    }

    /**
     * Returns enough seats for the job at that instant, or none. All that have room now are among
     * them, so the job gains by every other that finishes early.
     */
    List<Seat> cover(List<Seat> seats, Instant at) {
      Comparator<Seat> emptiestFirst =
          Comparator.comparingInt((Seat seat) -> -demand.ranksIn(seat.free()))
              .thenComparingLong(seat -> -seat.free().memoryBytes())
              .thenComparingInt(Seat::rank);
      var chosen = new ArrayList<Seat>();
      int found = 0;
      for (Seat seat : seats.stream().sorted(emptiestFirst).toList()) {
        int then = demand.ranksIn(freeAt(seat, at));
        if (then > 0 && (found < demand.ranks() || demand.ranksIn(seat.free()) > 0)) {
          chosen.add(seat);
          found += then;
        }
      }
      return found < demand.ranks() ? List.of() : chosen;
    }

    int room(List<Seat> seats, Function<Seat, Resources> free) {
      return seats.stream().mapToInt(seat -> demand.ranksIn(free.apply(seat))).sum();
    }

    /** The job's own borrowers don't count, since it can call its hosts back from them. */
    private Resources freeAt(Seat seat, Instant at) {
      return seat.leftBy(each -> each.end().isAfter(at) && !jobUid.equals(each.recallableBy()));
    }
  }
}
