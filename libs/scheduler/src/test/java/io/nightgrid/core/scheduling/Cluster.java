package io.nightgrid.core.scheduling;

import io.nightgrid.core.calendar.Schedule;
import io.nightgrid.core.model.ActiveJob;
import io.nightgrid.core.model.Demand;
import io.nightgrid.core.model.Grant;
import io.nightgrid.core.model.Host;
import io.nightgrid.core.model.JobId;
import io.nightgrid.core.model.LicensePool;
import io.nightgrid.core.model.Needs;
import io.nightgrid.core.model.Placement;
import io.nightgrid.core.model.Pool;
import io.nightgrid.core.model.QueueRules;
import io.nightgrid.core.model.Resources;
import io.nightgrid.core.model.SolverRules;
import io.nightgrid.core.model.Tenant;
import io.nightgrid.core.model.Timing;
import io.nightgrid.core.model.Usage;
import io.nightgrid.core.model.Verdict;
import io.nightgrid.core.model.WaitReason;
import io.nightgrid.core.model.WaitingJob;
import io.nightgrid.protocol.policy.LendingCriteria;
import java.time.DayOfWeek;
import java.time.Duration;
import java.time.Instant;
import java.time.LocalTime;
import java.time.ZoneOffset;
import java.util.ArrayList;
import java.util.EnumSet;
import java.util.HashMap;
import java.util.HashSet;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Set;
import org.jspecify.annotations.Nullable;

/** A site under test, with one pool whose window is open from 19:00 to 06:00 UTC. */
final class Cluster {
  static final Instant DAY = Instant.parse("2027-01-12T14:00:00Z");
  static final Instant NIGHT = Instant.parse("2027-01-12T20:00:00Z");
  static final Instant CLOSE = Instant.parse("2027-01-13T06:00:00Z");
  static final Timing TIMING =
      new Timing(
          Duration.ofMinutes(10),
          Duration.ofMinutes(30),
          Duration.ofMinutes(2),
          Duration.ofMinutes(1),
          Duration.ofMinutes(2));

  final Map<String, Host> hosts = new LinkedHashMap<>();
  final Set<String> lost = new HashSet<>();
  final List<WaitingJob> waiting = new ArrayList<>();
  final List<ActiveJob> active = new ArrayList<>();
  final List<Tenant> tenants = new ArrayList<>();
  final List<Pool> pools = new ArrayList<>(List.of(pool("studio", Map.of(), Pool.UNLIMITED)));
  final List<String> defaultSolvers = new ArrayList<>(List.of("lammps"));
  final Map<String, Grant> grants =
      new HashMap<>(Map.of("crash", Grant.of(Map.of(Grant.USERS, "4211", Grant.GROUPS, "300"))));
  final Map<String, Schedule> windows = new HashMap<>();
  final Map<String, SolverRules> solvers =
      new HashMap<>(
          Map.of(
              "lammps",
              new SolverRules(true, false, null),
              "shell",
              new SolverRules(false, false, null)));
  final Map<String, Integer> shares = new HashMap<>();
  final List<QueueRules> queues = new ArrayList<>();
  final Map<String, LicensePool> licenses = new HashMap<>();
  final Map<String, Resources> otherPods = new HashMap<>();
  final Map<String, WaitingJob> submitted = new HashMap<>();
  Timing timing = TIMING;
  int writers = 1000;
  Ports.Range ports = new Ports.Range(23_000, 23_999);

  Cluster() {
    var nights =
        new Schedule.Weekly(
            EnumSet.allOf(DayOfWeek.class), LocalTime.of(19, 0), LocalTime.of(6, 0));
    windows.put("nights", new Schedule(ZoneOffset.UTC, List.of(nights), Set.of(), List.of()));
  }

  static Pool pool(String name, Map<String, String> selector, int size) {
    return new Pool(
        name,
        "nights",
        selector,
        new LendingCriteria(0, List.of(), Duration.ZERO, 0, 0),
        List.of(Pool.Rank.CPU_FACTOR),
        size);
  }

  static JobId id(String name) {
    return new JobId("crash", name, "uid-" + name);
  }

  /** Adds four-core desktops from ws-1 on, each slower than the last. */
  Cluster desktops(int count) {
    for (int number = 1; number <= count; number++) {
      host("ws-" + number, Host.Role.DESKTOP, "z4", 4, Map.of());
    }
    return this;
  }

  Cluster dedicated(String name, int cores) {
    return host(name, Host.Role.DEDICATED, "r650", cores, Map.of());
  }

  Cluster host(String name, Host.Role role, String type, int cores, Map<String, String> labels) {
    var machine =
        new Host.Machine(
            type,
            Math.max(1, 100.0 - hosts.size()),
            new Resources(cores, 8L << 30, 50L << 30),
            "10.0.0." + hosts.size());
    hosts.put(name, new Host(name, role, labels, machine, null, role == Host.Role.DESKTOP, null));
    return this;
  }

  Cluster size(int size) {
    pools.set(0, pool("studio", Map.of(), size));
    return this;
  }

  Cluster unfit(String name) {
    hosts.compute(name, (key, host) -> host.unfitFor("OwnerActive"));
    return this;
  }

  /** Queues a job that is younger than all before it. */
  Cluster submit(String name, int ranks, Host.Role... only) {
    return submit(
        name,
        new Demand(ranks, 0, 0, Set.of(only.length == 0 ? Host.Role.values() : only), Needs.NONE));
  }

  Cluster submit(String name, Demand demand) {
    return submit(new Order(name, demand));
  }

  Cluster submit(Order order) {
    WaitingJob job = order.at(DAY.plusSeconds(submitted.size()));
    submitted.put(job.id().name(), job);
    waiting.add(job);
    grants.putIfAbsent(job.id().namespace(), grants.get("crash"));
    return this;
  }

  /** Stores every attempt that the plan starts, and returns the names of those jobs. */
  List<String> startAll(Instant now) {
    Plan plan = plan(now);
    var names = new ArrayList<String>();
    for (WaitingJob job : List.copyOf(waiting)) {
      if (plan.jobs().get(job.id()) instanceof Verdict.Start start) {
        waiting.remove(job);
        active.add(job.started(start));
        names.add(job.id().name());
      }
    }
    return names;
  }

  Placement placement(String name) {
    return active.stream()
        .filter(job -> job.id().name().equals(name))
        .findFirst()
        .orElseThrow()
        .placement();
  }

  Cluster traits(String name, Host.Traits traits) {
    Host host = hosts.get(name);
    Host.Machine old = host.machine();
    var machine =
        new Host.Machine(old.type(), old.cpuFactor(), old.allocatable(), old.address(), traits);
    hosts.put(
        name,
        new Host(name, host.role(), host.labels(), machine, null, host.cordoned(), host.policy()));
    return this;
  }

  /** Stores the attempt that the plan gives the job, and returns its hosts. */
  List<String> start(String name, Instant now) {
    var start = (Verdict.Start) verdict(name, now);
    WaitingJob job =
        waiting.stream().filter(each -> each.id().name().equals(name)).findFirst().orElseThrow();
    waiting.remove(job);
    active.add(job.started(start));
    return start.placement().hosts();
  }

  ActiveJob finish(String name) {
    ActiveJob job =
        active.stream().filter(each -> each.id().name().equals(name)).findFirst().orElseThrow();
    active.remove(job);
    return job;
  }

  void sendBack(String name, @Nullable Instant notBefore) {
    ActiveJob job = finish(name);
    WaitingJob first = submitted.get(name);
    var past =
        new WaitingJob.Past(
            job.attempt(),
            true,
            notBefore == null
                ? null
                : new WaitingJob.BackOff(notBefore, WaitReason.BACKING_OFF, "Lost."),
            Usage.NONE,
            job.placement().machineType(),
            null,
            null);
    waiting.add(
        new WaitingJob(
            job.id(), NIGHT, job.demand(), first.solver(), first.runAs(), first.wish(), past));
  }

  Plan firstPlan(Instant now) {
    return new Scheduler(timing, ports, writers).plan(snapshot(), now);
  }

  Explanation explain(Instant now) {
    plan(now);
    return new Scheduler(timing, ports, writers).explain(snapshot(), now);
  }

  private Snapshot snapshot() {
    var site =
        new Snapshot.Site(
            windows, pools, solvers, defaultSolvers, grants, shares, queues, licenses);
    return new Snapshot(
        site, List.copyOf(hosts.values()), lost, waiting, active, tenants, otherPods);
  }

  /** Returns the plan once the desktops' Nodes look as planned. */
  Plan plan(Instant now) {
    firstPlan(now)
        .desktops()
        .forEach(
            (name, wanted) ->
                hosts.compute(
                    name,
                    (key, host) ->
                        new Host(
                            name,
                            host.role(),
                            host.labels(),
                            host.machine(),
                            host.unfit(),
                            !wanted.state().open(),
                            wanted.policy())));
    return firstPlan(now);
  }

  Verdict verdict(String job, Instant now) {
    return plan(now).jobs().get(submitted.get(job).id());
  }

  Verdict.Wait waitOf(String job, Instant now) {
    return (Verdict.Wait) verdict(job, now);
  }

  List<String> open(Instant now) {
    return plan(now).desktops().entrySet().stream()
        .filter(each -> each.getValue().state().open())
        .map(Map.Entry::getKey)
        .sorted()
        .toList();
  }
}
