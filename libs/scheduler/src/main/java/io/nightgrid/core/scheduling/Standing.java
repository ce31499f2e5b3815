package io.nightgrid.core.scheduling;

import io.nightgrid.core.model.ActiveJob;
import io.nightgrid.core.model.Host;
import io.nightgrid.core.model.QueueRules;
import io.nightgrid.core.model.Verdict;
import java.time.Instant;
import java.util.Collections;
import java.util.HashMap;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.stream.Collectors;
import org.jspecify.annotations.Nullable;

/** Finds out, for attempts under way, which hosts are lost and when the others are due back. */
final class Standing {
  /** Any past instant would do. A constant keeps the verdict the same from plan to plan. */
  static final Instant PAST = Instant.EPOCH;

  private final Set<String> alive = new HashSet<>();
  private final Map<String, Map<String, Instant>> closesByPool = new HashMap<>();
  private final Map<String, Instant> closesByQueue = new HashMap<>();

  Standing(Snapshot snapshot, List<Lending> lendings, Occupancy occupancy, Instant now) {
    snapshot.hosts().forEach(host -> alive.add(host.name()));
    snapshot.lostHosts().forEach(alive::remove);
    for (QueueRules queue : snapshot.site().queues()) {
      if (queue.closesAt() != null) {
        closesByQueue.put(queue.name(), queue.closesAt());
      }
    }
    for (Lending lending : lendings) {
      lending
          .spanAt(now)
          .ifPresent(
              span ->
                  closesByPool.put(
                      lending.pool().name(),
                      lending.staying(occupancy::occupied).stream()
                          .collect(
                              Collectors.toMap(Host::name, host -> host.closing(span.closes())))));
    }
  }

  Verdict.Continue of(ActiveJob job, @Nullable Instant recalledAt) {
    List<String> hosts = job.placement().hosts();
    String pool = job.placement().pool();
    Instant first = null;
    if (pool != null) {
      Map<String, Instant> closes = closesByPool.getOrDefault(pool, Map.of());
      first = Collections.min(hosts.stream().map(host -> closes.getOrDefault(host, PAST)).toList());
    }
    return new Verdict.Continue(
        job.attempt(),
        first,
        hosts.stream().filter(host -> !alive.contains(host)).collect(Collectors.toSet()),
        recalledAt,
        closesByQueue.get(job.placement().terms().queue()));
  }
}
