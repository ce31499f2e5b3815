package io.nightgrid.scheduler.usage;

import static java.util.stream.Collectors.groupingBy;
import static java.util.stream.Collectors.toUnmodifiableSet;

import io.nightgrid.protocol.report.AvailabilityReason;
import io.nightgrid.scheduler.capacity.PoolAllocator;
import io.nightgrid.scheduler.model.plan.ClusterSnapshot;
import io.nightgrid.scheduler.model.plan.SchedulingPlan;
import io.nightgrid.scheduler.model.site.SchedulableHost;
import java.time.Instant;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.Collections;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.TreeMap;
import java.util.stream.Stream;

/**
 * Works out what the pools that observe could lend at one moment. To count interruptions it
 * remembers which desktops could have had a job at the moment before, and that is never stored.
 */
public final class PoolObserver {
  public static final String LENDABLE = AvailabilityReason.IDLE.reason();
  public static final String ASLEEP = AvailabilityReason.SLEEPING.reason();
  private static final String SPARE = "Spare";
  private static final String LOST = "Lost";
  private static final String HELD = "Held";
  private static final String UNKNOWN = "Unknown";

  /** An agent may write any text as its reason, and the ledger must stay small. */
  private static final Set<String> REASONS =
      Stream.concat(
              Arrays.stream(AvailabilityReason.values()).map(AvailabilityReason::reason),
              Stream.of(SchedulableHost.AGENT_OUTDATED, "Tainted"))
          .collect(toUnmodifiableSet());

  /** These say nothing about a desktop's owner, so such a desktop hides nobody else's hours. */
  private static final Set<String> STATES_WITHOUT_OWNER_DATA =
      Set.of(LOST, HELD, UNKNOWN, SchedulableHost.AGENT_OUTDATED, "Tainted");

  private static final Set<String> OWNER_PRESENT_STATES =
      Set.of(AvailabilityReason.OWNER_ACTIVE.reason(), AvailabilityReason.PAUSED.reason());

  private Set<String> couldHaveJob = Set.of();

  /** Returns one second's observation of each such pool whose window is open. */
  public Map<String, PoolObservation> observe(
      ClusterSnapshot snapshot, SchedulingPlan plan, Instant now) {
    var observations = new TreeMap<String, PoolObservation>();
    var next = new HashSet<String>();
    for (PoolAllocator pool : observingPools(snapshot, plan)) {
      Stream.ofNullable(pool.calendar())
          .flatMap(calendar -> calendar.spanAt(now).stream())
          .map(
              span ->
                  pool.members().stream()
                      .filter(host -> now.isBefore(host.closingTime(span.closes())))
                      .toList())
          .forEach(
              hosts ->
                  observations.put(
                      pool.pool().name(),
                      observe(hosts, pool.pool().size(), snapshot.lostHosts(), next)));
    }
    couldHaveJob = next;
    return observations;
  }

  private static List<PoolAllocator> observingPools(ClusterSnapshot snapshot, SchedulingPlan plan) {
    if (snapshot.site().pools().stream().noneMatch(pool -> pool.observing())) {
      return List.of();
    }
    List<SchedulableHost> desktops =
        snapshot.hosts().stream()
            .filter(host -> host.role() == SchedulableHost.Role.DESKTOP)
            .toList();
    return PoolAllocator.of(snapshot.site().pools(), plan.windows(), desktops).stream()
        .filter(pool -> pool.pool().observing())
        .toList();
  }

  /** Takes the desktops best first. Those that are awake get the pool's places before sleepers. */
  private PoolObservation observe(
      List<SchedulableHost> hosts, int size, Set<String> lost, Set<String> next) {
    if (hosts.stream()
            .filter(host -> !STATES_WITHOUT_OWNER_DATA.contains(state(host, lost)))
            .count()
        < PoolObservation.MIN_DESKTOPS) {
      return new PoolObservation(0, 1, Map.of(), 0, 0, 0, 0, 0);
    }
    List<SchedulableHost> awake = inState(LENDABLE, hosts, lost).limit(size).toList();
    List<SchedulableHost> woken =
        Stream.concat(awake.stream(), inState(ASLEEP, hosts, lost)).limit(size).toList();
    woken.forEach(host -> next.add(host.name()));

    var cores = new TreeMap<String, Long>();
    var interruptions = new ArrayList<String>();
    for (SchedulableHost host : hosts) {
      String state = state(host, lost);
      boolean fit = state.equals(LENDABLE) || state.equals(ASLEEP);
      cores.merge(
          fit && !next.contains(host.name()) ? SPARE : state, (long) cores(host), Long::sum);
      if (!fit && couldHaveJob.contains(host.name())) {
        // A desktop that its owner has just woken has no heartbeat yet, so its next state decides.
        if (state.equals(LOST)) {
          next.add(host.name());
        } else if (!STATES_WITHOUT_OWNER_DATA.contains(state)) {
          interruptions.add(state);
        }
      }
    }
    long byOwners = interruptions.stream().filter(OWNER_PRESENT_STATES::contains).count();
    return new PoolObservation(
        1,
        0,
        cores,
        gangsByType(awake),
        gangsByType(woken),
        gangs(woken),
        byOwners,
        interruptions.size() - byOwners);
  }

  private static Stream<SchedulableHost> inState(
      String state, List<SchedulableHost> hosts, Set<String> lost) {
    return hosts.stream().filter(host -> state(host, lost).equals(state));
  }

  /** A desktop whose own config forbids jobs counts as it would without that switch. */
  private static String state(SchedulableHost host, Set<String> lost) {
    String reason = host.unfitReason();
    if (host.held()) {
      return HELD;
    } else if (!host.asleep() && (lost.contains(host.name()) || "NotReady".equals(reason))) {
      return LOST;
    } else if (reason == null || reason.equals(AvailabilityReason.OBSERVE_ONLY.reason())) {
      return LENDABLE;
    }
    return REASONS.contains(reason) && !reason.equals(LENDABLE) ? reason : UNKNOWN;
  }

  private static long gangsByType(List<SchedulableHost> hosts) {
    return hosts.stream().collect(groupingBy(host -> host.machine().type())).values().stream()
        .mapToLong(PoolObserver::gangs)
        .sum();
  }

  /**
   * A desktop serves one gang. Each takes the largest desktops, and ends on the least that does.
   */
  private static long gangs(List<SchedulableHost> hosts) {
    var free = new ArrayList<>(hosts.stream().map(PoolObserver::cores).sorted().toList());
    long gangs = 0;
    for (int needed = PoolObservation.GANG_RANKS; !free.isEmpty(); ) {
      int found = Collections.binarySearch(free, needed);
      needed -= free.remove(Math.min(found < 0 ? -found - 1 : found, free.size() - 1));
      if (needed <= 0) {
        gangs++;
        needed = PoolObservation.GANG_RANKS;
      }
    }
    return gangs;
  }

  private static int cores(SchedulableHost host) {
    return host.machine().allocatable().cores();
  }
}
