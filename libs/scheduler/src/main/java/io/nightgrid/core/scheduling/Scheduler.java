package io.nightgrid.core.scheduling;

import io.nightgrid.core.calendar.Outlook;
import io.nightgrid.core.model.ActiveJob;
import io.nightgrid.core.model.Host;
import io.nightgrid.core.model.JobId;
import io.nightgrid.core.model.Timing;
import io.nightgrid.core.model.Verdict;
import io.nightgrid.core.model.WaitingJob;
import java.time.Duration;
import java.time.Instant;
import java.util.Collection;
import java.util.Collections;
import java.util.Comparator;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Set;
import java.util.function.Function;
import java.util.stream.Stream;

/** Makes plans. Equal snapshots at equal instants give equal plans, in whatever order they list. */
public final class Scheduler {
  private static final Comparator<Host> FASTEST_FIRST =
      Comparator.comparingDouble((Host host) -> -host.machine().cpuFactor())
          .thenComparing(Host::name);
  private static final Duration LONGEST_PLAN = Duration.ofMinutes(1);

  private final Timing timing;
  private final Ports.Range ports;
  private final int storeWriters;

  /** Makes a scheduler that lets at most {@code storeWriters} gangs use the store at once. */
  public Scheduler(Timing timing, Ports.Range ports, int storeWriters) {
    if (storeWriters < 1) {
      throw new IllegalArgumentException("Set the number of store writers to 1 or more.");
    }
    this.timing = timing;
    this.ports = ports;
    this.storeWriters = storeWriters;
  }

  public Plan plan(Snapshot snapshot, Instant now) {
    return work(snapshot, now).plan();
  }

  /** Makes the same plan as {@link #plan}, to answer questions on it. */
  public Explanation explain(Snapshot snapshot, Instant now) {
    return new Explanation(work(snapshot, now));
  }

  private Workings work(Snapshot snapshot, Instant now) {
    // 1. Read the calendar, and sort the hosts into pools.
    var windows = new HashMap<String, Outlook>();
    snapshot
        .site()
        .windows()
        .forEach((name, schedule) -> windows.put(name, Outlook.of(schedule, now)));
    List<Lending> lendings =
        Lending.of(snapshot.site().pools(), windows, hosts(snapshot, Host.Role.DESKTOP).toList());
    List<Host> dedicated = hosts(snapshot, Host.Role.DEDICATED).sorted(FASTEST_FIRST).toList();
    var occupancy = new Occupancy(snapshot.active(), snapshot.tenants(), now);

    // 2. Set aside the jobs that no host would help.
    var verdicts =
        new HashMap<JobId, Verdict>(2 * (snapshot.waiting().size() + snapshot.active().size()));
    List<Candidate> candidates =
        new Admission(snapshot.site(), now).admit(snapshot.waiting(), verdicts::put);

    // 3. Offer what is free to the rest, in order.
    StoreLoad load =
        StoreLoad.of(
            snapshot.active(), candidates, cores(dedicated, lendings), storeWriters, timing);
    var slots = new Slots(snapshot.active(), load, storeWriters, timing, now);
    var placer =
        new Placer(
            new Vacancies(snapshot, dedicated, lendings, occupancy, now),
            new Allowances(snapshot),
            slots,
            new Starts(new Ports(ports, snapshot.active()), slots, timing, now),
            new Diagnosis(dedicated, lendings, now),
            verdicts,
            now);
    new QueueOrder(snapshot.active(), snapshot.site().shares()).offer(candidates, placer::offer);

    // 4. Tell the attempts under way how their hosts stand.
    var standing = new Standing(snapshot, lendings, occupancy, now);
    for (ActiveJob job : snapshot.active()) {
      verdicts.put(job.id(), standing.of(job, placer.recalls().get(job.id().uid())));
    }

    // 5. Open the desktops that are wanted.
    var plan =
        new Plan(
            Collections.unmodifiableMap(verdicts),
            Collections.unmodifiableMap(
                desktops(snapshot, lendings, occupancy, placer.taken(), now)),
            Collections.unmodifiableMap(windows),
            reviewAt(snapshot, windows.values(), lendings, slots, now));
    return new Workings(snapshot, now, dedicated, lendings, occupancy, placer.turns(), plan);
  }

  private static Stream<Host> hosts(Snapshot snapshot, Host.Role role) {
    return snapshot.hosts().stream().filter(host -> host.role() == role);
  }

  /** Returns the cores that jobs could have with every window open and every owner away. */
  private static long cores(List<Host> dedicated, List<Lending> lendings) {
    Stream<Host> desktops =
        lendings.stream()
            .filter(each -> !each.pool().paused())
            .flatMap(each -> each.members().stream().limit(each.pool().size()));
    return Stream.concat(dedicated.stream(), desktops)
        .mapToLong(host -> host.machine().allocatable().cores())
        .sum();
  }

  private static Map<String, Plan.Desktop> desktops(
      Snapshot snapshot,
      List<Lending> lendings,
      Occupancy occupancy,
      Set<String> taken,
      Instant now) {
    var desktops = new HashMap<String, Plan.Desktop>();
    lendings.forEach(
        each ->
            desktops.putAll(each.desktops(occupancy::occupied, taken, snapshot.lostHosts(), now)));
    for (Host host : hosts(snapshot, Host.Role.DESKTOP).toList()) {
      desktops.computeIfAbsent(
          host.name(),
          name ->
              new Plan.Desktop(
                  null,
                  null,
                  Lending.exclusion(host, snapshot.lostHosts()).orElse(DesktopState.CLOSED)));
    }
    return desktops;
  }

  private Instant reviewAt(
      Snapshot snapshot,
      Collection<Outlook> windows,
      List<Lending> lendings,
      Slots slots,
      Instant now) {
    return Stream.of(
            windows.stream().map(outlook -> outlook.nextChange(now)),
            lendings.stream().flatMap(lending -> lending.lastStart(now, timing).stream()),
            slots.nextChance().stream(),
            snapshot.waiting().stream()
                .map(job -> job.past().backOff())
                .filter(Objects::nonNull)
                .map(WaitingJob.BackOff::until))
        .flatMap(Function.identity())
        .filter(now::isBefore)
        .reduce(now.plus(LONGEST_PLAN), (one, other) -> one.isBefore(other) ? one : other);
  }
}
