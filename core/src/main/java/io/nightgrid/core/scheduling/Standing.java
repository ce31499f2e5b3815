package io.nightgrid.core.scheduling;

import io.nightgrid.core.model.ActiveJob;
import io.nightgrid.core.model.Verdict;
import java.time.Instant;
import java.util.Collections;
import java.util.HashMap;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.stream.Collectors;

/** Finds out, for attempts under way, which hosts are lost and when the desktops close. */
final class Standing {
  /** Any past instant would do. A constant keeps the verdict the same from plan to plan. */
  private static final Instant CLOSED = Instant.EPOCH;

  private final Set<String> alive = new HashSet<>();
  private final Map<String, Instant> closes = new HashMap<>();

  Standing(Snapshot snapshot, List<Lending> lendings, Instant now) {
    snapshot.hosts().forEach(host -> alive.add(host.name()));
    snapshot.lostHosts().forEach(alive::remove);
    for (Lending lending : lendings) {
      lending
          .spanAt(now)
          .ifPresent(
              span -> lending.members().forEach(host -> closes.put(host.name(), span.closes())));
    }
  }

  Verdict.Continue of(ActiveJob job) {
    List<String> hosts = job.placement().hosts();
    Instant first =
        job.placement().pool() == null
            ? null
            : Collections.min(
                hosts.stream().map(host -> closes.getOrDefault(host, CLOSED)).toList());
    return new Verdict.Continue(
        job.attempt(),
        first,
        hosts.stream().filter(host -> !alive.contains(host)).collect(Collectors.toSet()));
  }
}
