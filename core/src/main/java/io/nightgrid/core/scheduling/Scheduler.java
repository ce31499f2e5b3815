package io.nightgrid.core.scheduling;

import static java.util.Objects.requireNonNull;

import io.nightgrid.core.calendar.Outlook;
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

  public Scheduler(Timing timing, Ports.Range ports) {
    this.timing = timing;
    this.ports = ports;
  }

  public Plan plan(Snapshot snapshot, Instant now) {
    // 1. Read the calendar, and sort the desktops into pools.
    var windows = new HashMap<String, Outlook>();
    snapshot
        .site()
        .windows()
        .forEach((name, schedule) -> windows.put(name, Outlook.of(schedule, now)));
    List<Lending> lendings =
        Lending.of(snapshot.site().pools(), windows, hosts(snapshot, Host.Role.DESKTOP).toList());

    // 2. Choose the desktops to open.
    var occupancy = new Occupancy(snapshot.active(), snapshot.tenants());
    Map<String, Plan.Desktop> desktops = desktops(snapshot, lendings, occupancy, now);

    // 3. Tell the attempts under way how their hosts stand.
    var verdicts = new HashMap<JobId, Verdict>();
    var standing = new Standing(snapshot, lendings, now);
    snapshot.active().forEach(job -> verdicts.put(job.id(), standing.of(job)));

    // 4. Offer what is free to the queue, in order.
    List<Host> dedicated = hosts(snapshot, Host.Role.DEDICATED).sorted(FASTEST_FIRST).toList();
    var vacancies = new Vacancies();
    vacancies.addDedicated(
        dedicated.stream()
            .filter(
                host -> !host.cordoned() && Lending.exclusion(host, snapshot.lostHosts()).isEmpty())
            .toList(),
        occupancy);
    lendings.stream()
        .filter(lending -> lending.takesJobs(now, timing))
        .forEach(lending -> vacancies.addDesktops(lending, idle(lending, desktops)));
    var placer =
        new Placer(
            new Admission(snapshot.site(), now),
            vacancies,
            new Diagnosis(dedicated, lendings, timing, now),
            new Ports(ports, snapshot.active()),
            desktops,
            timing,
            now);
    for (WaitingJob job : QueueOrder.of(snapshot.waiting())) {
      verdicts.put(job.id(), placer.decide(job));
    }

    return new Plan(
        Collections.unmodifiableMap(verdicts),
        Collections.unmodifiableMap(desktops),
        Collections.unmodifiableMap(windows),
        reviewAt(snapshot, windows.values(), lendings, now));
  }

  private static Stream<Host> hosts(Snapshot snapshot, Host.Role role) {
    return snapshot.hosts().stream().filter(host -> host.role() == role);
  }

  private static Map<String, Plan.Desktop> desktops(
      Snapshot snapshot, List<Lending> lendings, Occupancy occupancy, Instant now) {
    var desktops = new HashMap<String, Plan.Desktop>();
    lendings.forEach(each -> desktops.putAll(each.desktops(occupancy, snapshot.lostHosts(), now)));
    for (Host host : hosts(snapshot, Host.Role.DESKTOP).toList()) {
      DesktopState state =
          Lending.exclusion(host, snapshot.lostHosts()).orElse(DesktopState.CLOSED);
      desktops.putIfAbsent(host.name(), new Plan.Desktop(null, null, state));
    }
    return desktops;
  }

  private static List<Host> idle(Lending lending, Map<String, Plan.Desktop> desktops) {
    return lending.members().stream()
        .filter(host -> requireNonNull(desktops.get(host.name())).state() == DesktopState.IDLE)
        .toList();
  }

  private Instant reviewAt(
      Snapshot snapshot, Collection<Outlook> windows, List<Lending> lendings, Instant now) {
    return Stream.of(
            windows.stream().map(outlook -> outlook.nextChange(now)),
            lendings.stream().flatMap(lending -> lending.lastStart(now, timing).stream()),
            snapshot.waiting().stream().map(WaitingJob::notBefore).filter(Objects::nonNull))
        .flatMap(Function.identity())
        .filter(now::isBefore)
        .reduce(now.plus(LONGEST_PLAN), (one, other) -> one.isBefore(other) ? one : other);
  }
}
