package io.nightgrid.core.scheduling;

import io.nightgrid.core.model.Demand;
import io.nightgrid.core.model.Host;
import io.nightgrid.core.model.Resources;
import io.nightgrid.protocol.policy.WindowSpan;
import java.time.Duration;
import java.time.Instant;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.function.Function;
import java.util.function.Predicate;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** The room that is left as one cycle works through the queue. It only ever shrinks. */
final class Vacancies {
  private static final Comparator<HostGroup.Fit> BEST =
      Comparator.comparing((HostGroup.Fit fit) -> fit.group().source().role())
          .thenComparingInt(fit -> fit.shares().size());

  private final List<HostGroup> groups = new ArrayList<>();
  private final Instant now;

  /** For each demand, the earliest end for which it has failed. It would for any later one. */
  private final Map<Demand, Instant> noRoom = new HashMap<>();

  private final Map<Demand, Instant> noReservation = new HashMap<>();

  /** Takes stock. Dedicated hosts are given best first. */
  Vacancies(
      Snapshot snapshot,
      List<Host> dedicated,
      List<Lending> lendings,
      Occupancy occupancy,
      Instant now) {
    this.now = now;
    Predicate<Host> inService =
        host -> !host.cordoned() && Lending.exclusion(host, snapshot.lostHosts()).isEmpty();
    groups.addAll(
        HostGroup.of(
            Source.dedicated(),
            dedicated.stream().filter(inService).toList(),
            (host, rank) -> {
              Resources others = snapshot.otherPods().getOrDefault(host.name(), Resources.NONE);
              return new Seat(
                  host,
                  rank,
                  host.machine().allocatable().minus(others),
                  Instant.MAX,
                  occupancy.on(host));
            }));
    for (Lending lending : lendings) {
      Optional<Instant> closes = lending.spanAt(now).map(WindowSpan::closes);
      if (closes.isPresent()) {
        Lending.Offer offer = lending.offer(occupancy::occupied, snapshot.lostHosts());
        // Busy desktops have no room, but a reservation can wait for them.
        Stream<Host> busy =
            lending.members().stream().filter(occupancy::occupied).filter(inService);
        groups.addAll(
            HostGroup.of(
                Source.of(lending, offer.places()),
                Stream.concat(offer.idle().stream(), busy).toList(),
                (host, rank) ->
                    new Seat(
                        host,
                        rank,
                        host.machine().allocatable(),
                        host.closing(closes.get()),
                        occupancy.on(host))));
      }
    }
  }

  /**
   * Tries every group. Dedicated hosts win, then the fewest hosts, then the earlier group.
   *
   * @param stay how long the job needs its hosts; null for as long as it takes
   */
  Optional<HostGroup.Fit> best(Demand demand, @Nullable Duration stay) {
    return unlessFailed(
        noRoom,
        demand,
        stay,
        until -> groups.stream().flatMap(group -> group.fit(demand, until).stream()).min(BEST));
  }

  /** Finds where the job could start soonest, among the groups that have no reservation yet. */
  Optional<Reservation> soonest(Candidate job, @Nullable Duration stay) {
    return unlessFailed(
        noReservation,
        job.demand(),
        stay,
        until ->
            groups.stream()
                .flatMap(group -> Reservation.in(group, job, stay, now).stream())
                .min(Reservation.SOONEST));
  }

  private <T> Optional<T> unlessFailed(
      Map<Demand, Instant> failures,
      Demand demand,
      @Nullable Duration stay,
      Function<Instant, Optional<T>> search) {
    Instant until = stay == null ? Instant.MAX : now.plus(stay);
    Instant failed = failures.get(demand);
    if (failed != null && !until.isBefore(failed)) {
      return Optional.empty();
    }
    Optional<T> found = search.apply(until);
    if (found.isEmpty()) {
      failures.put(demand, until);
    }
    return found;
  }
}
