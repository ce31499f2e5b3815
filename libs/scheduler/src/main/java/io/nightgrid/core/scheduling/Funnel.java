package io.nightgrid.core.scheduling;

import io.nightgrid.core.model.Demand;
import io.nightgrid.core.model.Host;
import io.nightgrid.core.model.Needs;
import io.nightgrid.core.model.Pool;
import io.nightgrid.core.model.Words;
import io.nightgrid.protocol.explain.JobExplanation;
import java.time.Duration;
import java.time.Instant;
import java.time.temporal.ChronoUnit;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.TreeMap;
import java.util.TreeSet;
import java.util.function.Predicate;
import java.util.function.ToIntFunction;
import java.util.stream.Collectors;
import org.jspecify.annotations.Nullable;

/** Puts a job's requirements to the hosts one after another, until too few are left. */
final class Funnel {
  private final Workings workings;
  private final Turn turn;
  private final Demand demand;
  private final Map<String, Lending> pools = new HashMap<>();
  private final List<JobExplanation.Requirement> steps = new ArrayList<>();
  private List<Host> left;

  /** The ranks that a host could take, by the requirements so far. */
  private ToIntFunction<Host> room = host -> host.machine().allocatable().cores();

  /** The desktops that count against their pool's size, though the job can't have them. */
  private Predicate<Host> lentToOthers = host -> false;

  private Funnel(Workings workings, Turn turn) {
    this.workings = workings;
    this.turn = turn;
    this.demand = turn.job().demand();
    this.left = workings.snapshot().hosts();
    workings
        .lendings()
        .forEach(pool -> pool.members().forEach(host -> pools.put(host.name(), pool)));
  }

  /** Returns the steps for the job at that index of the queue. */
  static List<JobExplanation.Requirement> of(Workings workings, int index) {
    var funnel = new Funnel(workings, workings.turns().get(index));
    funnel.byKind();
    funnel.byNeeds();
    funnel.bySize();
    funnel.byTheHour();
    funnel.byOtherJobs(workings.turns().subList(0, index));
    return List.copyOf(funnel.steps);
  }

  private void byKind() {
    keep("in Nightgrid", host -> true);
    if (demand.roles().size() == 1) {
      keep(
          demand.roles().contains(Host.Role.DESKTOP) ? "that are desktops" : "that are dedicated",
          host -> demand.roles().contains(host.role()));
    }
    if (left.stream().anyMatch(host -> desktop(host) && !pools.containsKey(host.name()))) {
      keepDesktops("in a pool", host -> pools.containsKey(host.name()));
    }
  }

  private void byNeeds() {
    Needs needs = demand.needs();
    if (needs.os() != null) {
      keep("with OS " + needs.os(), new Needs(0, needs.os(), Set.of(), 0, Map.of(), null)::metBy);
    }
    for (String name : new TreeSet<>(needs.software())) {
      keep("with software " + name, new Needs(0, null, Set.of(name), 0, Map.of(), null)::metBy);
    }
    new TreeMap<>(needs.nodeSelector())
        .forEach(
            (key, value) ->
                keep(
                    "with label " + key + "=" + value,
                    host -> value.equals(host.labels().get(key))));
    if (needs.minCpuFactor() > 0) {
      keep(
          "with a CPU factor of " + needs.minCpuFactor() + " or more",
          host -> host.machine().cpuFactor() >= needs.minCpuFactor());
    }
    if (needs.swapBytes() > 0) {
      keep(
          "with " + Phrases.size(needs.swapBytes()) + " of swap",
          host -> host.machine().traits().swapBytes() >= needs.swapBytes());
    }
    String type = needs.machineType();
    if (type != null) {
      keep("of machine type " + type, host -> type.equals(host.machine().type()));
    }
    if (!left.stream().allMatch(needs::metBy)) {
      keep("able to run this kind of job", needs::metBy);
    }
  }

  private void bySize() {
    long memory = demand.memoryPerRankBytes();
    long scratch = demand.scratchBytes();
    if (memory > 0) {
      keepWithRoom(
          "with " + Phrases.size(memory) + " of memory per rank",
          whenIdle(new Demand(1, memory, 0, demand.roles(), Needs.NONE)));
    }
    if (scratch > 0) {
      keepWithRoom(
          "with " + Phrases.size(scratch) + " of scratch",
          whenIdle(new Demand(1, memory, scratch, demand.roles(), Needs.NONE)));
    }
    if (demand.ranksPerHost() > 0) {
      keepWithRoom("large enough for " + demand.ranksPerHost() + " ranks", whenIdle(demand));
    }
  }

  private void byTheHour() {
    keep("answering and in service", workings::inService);
    Duration stay = turn.stay();
    if (stay == null) {
      keep("that take a job with no checkpoints and no spec.runTime", host -> !desktop(host));
      return;
    }
    keepDesktops("inside an open window", host -> closing(host).isPresent());
    keepDesktops(
        "lent for another " + Words.of(stay.truncatedTo(ChronoUnit.SECONDS)),
        host -> !closing(host).orElseThrow().isBefore(workings.now().plus(stay)));
    keepDesktops("idle and fit", host -> host.unfit() == null);
  }

  private void byOtherJobs(List<Turn> ahead) {
    lentToOthers = workings.occupancy()::occupied;
    keepWithRoom("with room beside what runs", host -> demand.ranksIn(workings.seat(host).free()));
    if (turn.result() == Turn.Result.NO_ROOM) {
      Set<String> promised =
          ahead.stream()
              .flatMap(other -> other.seats().stream())
              .map(seat -> seat.host().name())
              .collect(Collectors.toSet());
      lentToOthers = lentToOthers.or(host -> promised.contains(host.name()));
      keep("not kept for jobs ahead", host -> !promised.contains(host.name()));
    }
  }

  private Optional<Instant> closing(Host host) {
    return Optional.ofNullable(pools.get(host.name()))
        .flatMap(pool -> pool.spanAt(workings.now()))
        .map(span -> host.closing(span.closes()));
  }

  private void keepWithRoom(String text, ToIntFunction<Host> ranks) {
    room = ranks;
    keep(text, host -> ranks.applyAsInt(host) > 0);
  }

  private void keepDesktops(String text, Predicate<Host> passes) {
    if (left.stream().anyMatch(Funnel::desktop)) {
      keep(
          left.stream().allMatch(Funnel::desktop) ? text : "dedicated, or " + text,
          host -> !desktop(host) || passes.test(host));
    }
  }

  private void keep(String text, Predicate<Host> passes) {
    if (steps.stream().noneMatch(JobExplanation.Requirement::blocks)) {
      left = left.stream().filter(passes).toList();
      int ranks = largestGang();
      steps.add(new JobExplanation.Requirement(text, left.size(), ranks, ranks < demand.ranks()));
    }
  }

  private int largestGang() {
    return left.stream().collect(Collectors.groupingBy(this::group)).values().stream()
        .mapToInt(
            hosts ->
                hosts.stream()
                    .map(room::applyAsInt)
                    .sorted(Comparator.reverseOrder())
                    .limit(Math.min(places(hosts.get(0)), HostGroup.MOST_HOSTS_OF_A_GANG))
                    .mapToInt(Integer::intValue)
                    .sum())
        .max()
        .orElse(0);
  }

  private Group group(Host host) {
    Lending pool = pools.get(host.name());
    return new Group(
        host.role(),
        pool == null ? null : pool.pool().name(),
        host.machine().type(),
        host.machine().runsContainers());
  }

  private long places(Host member) {
    Lending pool = pools.get(member.name());
    return pool == null
        ? Pool.UNLIMITED
        : Math.max(0, pool.pool().size() - pool.members().stream().filter(lentToOthers).count());
  }

  private static ToIntFunction<Host> whenIdle(Demand demand) {
    return host -> demand.ranksIn(host.machine().allocatable());
  }

  private static boolean desktop(Host host) {
    return host.role() == Host.Role.DESKTOP;
  }

  private record Group(Host.Role role, @Nullable String pool, String type, boolean containers) {}
}
