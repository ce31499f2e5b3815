package io.nightgrid.scheduler.placement;

import io.nightgrid.protocol.policy.WindowSpan;
import io.nightgrid.scheduler.capacity.HostOccupancy;
import io.nightgrid.scheduler.capacity.PoolAllocator;
import io.nightgrid.scheduler.model.job.ActiveJob;
import io.nightgrid.scheduler.model.job.SchedulingDecision;
import io.nightgrid.scheduler.model.plan.ClusterSnapshot;
import io.nightgrid.scheduler.model.site.QueueRules;
import io.nightgrid.scheduler.model.site.SchedulableHost;
import java.time.Instant;
import java.util.Collections;
import java.util.HashMap;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.stream.Collectors;
import org.jspecify.annotations.Nullable;

/** Finds, for each running attempt, which hosts are lost and when the others are due back. */
public final class RunningJobEvaluator {
  /** Any past instant would do. A constant keeps the decision the same from plan to plan. */
  static final Instant PAST = Instant.EPOCH;

  private final Set<String> alive = new HashSet<>();
  private final Map<String, Map<String, Instant>> closesByPool = new HashMap<>();
  private final Map<String, Instant> closesByQueue = new HashMap<>();

  public RunningJobEvaluator(
      ClusterSnapshot snapshot,
      List<PoolAllocator> allocators,
      HostOccupancy occupancy,
      Instant now) {
    snapshot.hosts().forEach(host -> alive.add(host.name()));
    snapshot.lostHosts().forEach(alive::remove);
    for (QueueRules queue : snapshot.site().queues()) {
      if (queue.closesAt() != null) {
        closesByQueue.put(queue.name(), queue.closesAt());
      }
    }
    for (PoolAllocator allocator : allocators) {
      Optional<WindowSpan> span = allocator.spanAt(now);
      if (span.isPresent()) {
        var closes = new HashMap<String, Instant>();
        for (SchedulableHost host : allocator.desktopsThatKeepJobs(occupancy::occupied)) {
          closes.put(host.name(), host.closingTime(span.get().closes()));
        }
        closesByPool.put(allocator.pool().name(), closes);
      }
    }
  }

  public SchedulingDecision.Continue evaluate(ActiveJob job, @Nullable Instant recalledAt) {
    List<String> hosts = job.placement().hosts();
    String pool = job.placement().pool();
    Instant first = null;
    if (pool != null) {
      Map<String, Instant> closes = closesByPool.getOrDefault(pool, Map.of());
      first = Collections.min(hosts.stream().map(host -> closes.getOrDefault(host, PAST)).toList());
    }
    return new SchedulingDecision.Continue(
        job.attempt(),
        first,
        hosts.stream().filter(host -> !alive.contains(host)).collect(Collectors.toSet()),
        recalledAt,
        closesByQueue.get(job.placement().terms().queue()));
  }
}
