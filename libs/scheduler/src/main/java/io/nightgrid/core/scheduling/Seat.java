package io.nightgrid.core.scheduling;

import io.nightgrid.core.model.Host;
import io.nightgrid.core.model.Resources;
import java.time.Instant;
import java.util.ArrayList;
import java.util.List;
import java.util.function.Predicate;

/** A host that takes jobs, and what is on it, as one cycle works through the queue. */
final class Seat {
  private final Host host;
  private final boolean exclusive;
  private final int rank;
  private final Resources capacity;
  private final Instant closes;
  private final List<Stay> stays;
  private Resources free;
  private Instant reservedFrom = Instant.MAX;

  /**
   * Describes a host.
   *
   * @param rank its place in its group, where 0 is the best
   * @param capacity what it has for Nightgrid's jobs
   * @param closes {@link Instant#MAX} on a dedicated host
   */
  Seat(Host host, int rank, Resources capacity, Instant closes, List<Stay> stays) {
    this.host = host;
    this.exclusive = host.role() == Host.Role.DESKTOP;
    this.rank = rank;
    this.capacity = capacity;
    this.closes = closes;
    this.stays = new ArrayList<>(stays);
    this.free = leftBy(stay -> true);
  }

  Host host() {
    return host;
  }

  int rank() {
    return rank;
  }

  Resources capacity() {
    return capacity;
  }

  Resources free() {
    return free;
  }

  Instant closes() {
    return closes;
  }

  List<Stay> stays() {
    return stays;
  }

  /** Returns when a job that starts here now must be gone. */
  Instant until() {
    return borrowed() ? reservedFrom : closes;
  }

  /** Returns whether a job that starts here would have to make way for a reservation. */
  boolean borrowed() {
    return reservedFrom.isBefore(closes);
  }

  /** Returns the room beside some of its stays. A desktop has one job at a time. */
  Resources leftBy(Predicate<Stay> remains) {
    Resources left = capacity;
    for (Stay stay : stays) {
      if (remains.test(stay)) {
        left = exclusive ? Resources.NONE : left.minus(stay.share());
      }
    }
    return left;
  }

  void add(Stay stay) {
    stays.add(stay);
    free = leftBy(each -> true);
  }

  void reserveFrom(Instant instant) {
    reservedFrom = instant;
  }
}
