package io.nightgrid.scheduler.explain;

import static io.nightgrid.scheduler.placement.ResourceRequestFormatter.size;

import io.nightgrid.protocol.explain.JobExplanation;
import io.nightgrid.scheduler.capacity.CompatibleHostGroup;
import io.nightgrid.scheduler.capacity.PoolAllocator;
import io.nightgrid.scheduler.model.job.HostRequirements;
import io.nightgrid.scheduler.model.job.JobResourceRequest;
import io.nightgrid.scheduler.model.site.ApiValueFormat;
import io.nightgrid.scheduler.model.site.DesktopPoolRules;
import io.nightgrid.scheduler.model.site.SchedulableHost;
import io.nightgrid.scheduler.model.site.SchedulableHost.Role;
import io.nightgrid.scheduler.placement.PlacementResult;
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

/** Applies a job's requirements to the hosts one at a time, to show which one leaves too few. */
final class UnmetRequirementExplainer {
  private final SchedulingCycleTrace cycle;
  private final PlacementResult result;
  private final JobResourceRequest request;
  private final Map<String, PoolAllocator> pools = new HashMap<>();
  private final List<JobExplanation.Requirement> steps = new ArrayList<>();
  private List<SchedulableHost> left;

  /** The ranks that a host could take, by the requirements so far. */
  private ToIntFunction<SchedulableHost> freeRanks = host -> host.machine().allocatable().cores();

  /** The desktops that count against their pool's size, though the job can't have them. */
  private Predicate<SchedulableHost> lentToOthers = host -> false;

  private UnmetRequirementExplainer(SchedulingCycleTrace cycle, PlacementResult result) {
    this.cycle = cycle;
    this.result = result;
    this.request = result.job().request();
    this.left = cycle.snapshot().hosts();
    for (PoolAllocator pool : cycle.allocators()) {
      pool.members().forEach(host -> pools.put(host.name(), pool));
    }
  }

  static List<JobExplanation.Requirement> of(SchedulingCycleTrace cycle, int index) {
    var explainer = new UnmetRequirementExplainer(cycle, cycle.results().get(index));
    explainer.byRole();
    explainer.byRequirements();
    explainer.bySize();
    explainer.byAvailability();
    explainer.byOtherJobs(cycle.results().subList(0, index));
    return List.copyOf(explainer.steps);
  }

  private void byRole() {
    keep("in Nightgrid", host -> true);
    if (request.roles().size() == 1) {
      keep(
          request.roles().contains(Role.DESKTOP) ? "that are desktops" : "that are dedicated",
          host -> request.roles().contains(host.role()));
    }
    if (left.stream().anyMatch(host -> desktop(host) && !pools.containsKey(host.name()))) {
      keepDesktops("in a pool", host -> pools.containsKey(host.name()));
    }
  }

  private void byRequirements() {
    HostRequirements requirements = request.requirements();
    if (requirements.os() != null) {
      var onlyOs = new HostRequirements(0, requirements.os(), Set.of(), 0, Map.of(), null);
      keep("with OS " + requirements.os(), onlyOs::metBy);
    }
    for (String name : new TreeSet<>(requirements.software())) {
      var onlySoftware = new HostRequirements(0, null, Set.of(name), 0, Map.of(), null);
      keep("with software " + name, onlySoftware::metBy);
    }
    for (var label : new TreeMap<>(requirements.nodeSelector()).entrySet()) {
      keep(
          "with label " + label.getKey() + "=" + label.getValue(),
          host -> label.getValue().equals(host.labels().get(label.getKey())));
    }
    if (requirements.minCpuFactor() > 0) {
      keep(
          "with a CPU factor of " + requirements.minCpuFactor() + " or more",
          host -> host.machine().cpuFactor() >= requirements.minCpuFactor());
    }
    if (requirements.swapBytes() > 0) {
      keep(
          "with " + size(requirements.swapBytes()) + " of swap",
          host -> host.machine().traits().swapBytes() >= requirements.swapBytes());
    }
    String type = requirements.machineType();
    if (type != null) {
      keep("of machine type " + type, host -> host.machine().isOfType(type));
    }
    if (!requirements.avoided().isEmpty()) {
      keep(
          "not found to lack " + requirements.avoided().lacking(),
          host -> !requirements.avoided().contains(host.name()));
    }
    if (!left.stream().allMatch(requirements::metBy)) {
      keep("able to run this kind of job", requirements::metBy);
    }
  }

  private void bySize() {
    long memory = request.memoryPerRankBytes();
    long scratch = request.scratchBytes();
    if (memory > 0) {
      var rank = new JobResourceRequest(1, memory, 0, request.roles(), HostRequirements.NONE, 0);
      keepWithCapacity("with " + size(memory) + " of memory per rank", whenIdle(rank));
    }
    if (scratch > 0) {
      var rank =
          new JobResourceRequest(1, memory, scratch, request.roles(), HostRequirements.NONE, 0);
      keepWithCapacity("with " + size(scratch) + " of scratch", whenIdle(rank));
    }
    if (request.ranksPerHost() > 0 || request.ranksPerTask() > 1) {
      int least = Math.max(request.ranksPerHost(), request.ranksPerTask());
      keepWithCapacity("large enough for " + least + " ranks", whenIdle(request));
    }
    if (left.stream().anyMatch(SchedulableHost::singleHostOnly)) {
      keep(
          "reachable from other hosts, or large enough alone",
          host -> host.usableRanks(freeRanks.applyAsInt(host), request.ranks()) > 0);
    }
  }

  private void byAvailability() {
    keep("answering and in service", cycle::inService);
    Duration minDuration = result.minDuration();
    if (minDuration == null) {
      keep("that take a job with no checkpoints and no spec.runTime", host -> !desktop(host));
      return;
    }
    keepDesktops("inside an open window", host -> closing(host).isPresent());
    keepDesktops(
        "lent for another " + ApiValueFormat.of(minDuration.truncatedTo(ChronoUnit.SECONDS)),
        host -> !closing(host).orElseThrow().isBefore(cycle.now().plus(minDuration)));
    keepDesktops("idle and fit", host -> host.unfitReason() == null);
  }

  private void byOtherJobs(List<PlacementResult> ahead) {
    lentToOthers = cycle.occupancy()::occupied;
    keepWithCapacity(
        "with room beside what runs", host -> cycle.capacityOf(host).ranksThatFit(request));
    if (result.kind() == PlacementResult.Kind.NO_CAPACITY) {
      Set<String> promised =
          ahead.stream()
              .flatMap(other -> other.hosts().stream())
              .map(capacity -> capacity.host().name())
              .collect(Collectors.toSet());
      lentToOthers = lentToOthers.or(host -> promised.contains(host.name()));
      keep("not kept for jobs ahead", host -> !promised.contains(host.name()));
    }
  }

  private Optional<Instant> closing(SchedulableHost host) {
    return Optional.ofNullable(pools.get(host.name()))
        .flatMap(pool -> pool.spanAt(cycle.now()))
        .map(span -> host.closingTime(span.closes()));
  }

  private void keepWithCapacity(String text, ToIntFunction<SchedulableHost> ranks) {
    freeRanks = ranks;
    keep(text, host -> ranks.applyAsInt(host) > 0);
  }

  private void keepDesktops(String text, Predicate<SchedulableHost> passes) {
    if (left.stream().anyMatch(UnmetRequirementExplainer::desktop)) {
      boolean all = left.stream().allMatch(UnmetRequirementExplainer::desktop);
      keep(all ? text : "dedicated, or " + text, host -> !desktop(host) || passes.test(host));
    }
  }

  private void keep(String text, Predicate<SchedulableHost> passes) {
    if (steps.stream().noneMatch(JobExplanation.Requirement::blocks)) {
      left = left.stream().filter(passes).toList();
      int ranks = largestGang();
      steps.add(new JobExplanation.Requirement(text, left.size(), ranks, ranks < request.ranks()));
    }
  }

  private int largestGang() {
    int largest = 0;
    for (var hosts : left.stream().collect(Collectors.groupingBy(this::group)).values()) {
      long max = Math.min(hostsLeftInPool(hosts.get(0)), CompatibleHostGroup.MAX_HOSTS_PER_GANG);
      var ranks =
          hosts.stream()
              .map(host -> host.usableRanks(freeRanks.applyAsInt(host), request.ranks()))
              .sorted(Comparator.reverseOrder());
      largest = Math.max(largest, ranks.limit(max).mapToInt(Integer::intValue).sum());
    }
    return largest;
  }

  private Group group(SchedulableHost host) {
    PoolAllocator pool = pools.get(host.name());
    String name = pool == null ? null : pool.pool().name();
    return new Group(host.role(), name, host.machine().type(), host.machine().runsContainers());
  }

  private long hostsLeftInPool(SchedulableHost member) {
    PoolAllocator pool = pools.get(member.name());
    return pool == null
        ? DesktopPoolRules.UNLIMITED
        : Math.max(0, pool.pool().size() - pool.members().stream().filter(lentToOthers).count());
  }

  private static ToIntFunction<SchedulableHost> whenIdle(JobResourceRequest request) {
    return host -> request.ranksThatFit(host.machine().allocatable());
  }

  private static boolean desktop(SchedulableHost host) {
    return host.role() == Role.DESKTOP;
  }

  private record Group(Role role, @Nullable String pool, String type, boolean containers) {}
}
