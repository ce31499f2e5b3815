package io.nightgrid.e2e.soak.check;

import java.time.Duration;
import java.time.Instant;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.stream.Collectors;
import java.util.stream.Stream;

/** Reports a finding only once it has lasted for longer than a grace period. */
final class GracePeriodFilter {
  private final Duration grace;
  private final Map<String, Instant> since = new HashMap<>();

  GracePeriodFilter(Duration grace) {
    this.grace = grace;
  }

  /** Returns those findings that were present in every call for longer than the grace period. */
  List<String> overdue(Stream<String> findings, Instant now) {
    Set<String> present = findings.collect(Collectors.toSet());
    since.keySet().retainAll(present);
    present.forEach(finding -> since.putIfAbsent(finding, now));
    return since.entrySet().stream()
        .filter(entry -> entry.getValue().plus(grace).isBefore(now))
        .map(Map.Entry::getKey)
        .toList();
  }
}
