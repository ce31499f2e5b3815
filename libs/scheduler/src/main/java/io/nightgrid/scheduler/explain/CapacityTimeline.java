package io.nightgrid.scheduler.explain;

import io.nightgrid.common.Comparables;
import io.nightgrid.protocol.policy.WindowSpan;
import io.nightgrid.scheduler.capacity.CompatibleHostGroup;
import io.nightgrid.scheduler.model.job.JobResourceRequest;
import io.nightgrid.scheduler.model.site.SchedulableHost;
import java.time.Duration;
import java.time.Instant;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.NavigableMap;
import java.util.OptionalInt;
import java.util.TreeMap;
import org.jspecify.annotations.Nullable;

/**
 * When the capacity of one group of hosts comes free. The unit is a core of a dedicated host, or a
 * whole desktop. {@link Instant#MAX} stands for an unknown time.
 */
final class CapacityTimeline {
  private final CompatibleHostGroup idle;
  private final List<WindowSpan> spans;
  private final Instant now;
  private final NavigableMap<Instant, Integer> freed = new TreeMap<>();
  private final Map<JobResourceRequest, OptionalInt> sizes = new HashMap<>();

  /** Starts with every unit free. Jobs compute only within the spans. */
  CapacityTimeline(CompatibleHostGroup idle, int units, List<WindowSpan> spans, Instant now) {
    this.idle = idle;
    this.spans = spans;
    this.now = now;
    freed.put(now, units);
  }

  /** Returns the units that a gang takes, or nothing if the gang doesn't fit the group. */
  OptionalInt unitsFor(JobResourceRequest request) {
    return sizes.computeIfAbsent(
        request,
        any ->
            idle.fit(request, now).stream()
                .mapToInt(fit -> units(fit.assignments().size(), request.ranks()))
                .findFirst());
  }

  int units(int hosts, int ranks) {
    return idle.source().role() == SchedulableHost.Role.DESKTOP ? hosts : ranks;
  }

  /** Returns the first instant with that many units free, and the window open for long enough. */
  Instant earliestStart(int units, @Nullable Duration minDuration) {
    int found = 0;
    for (Map.Entry<Instant, Integer> entry : freed.headMap(Instant.MAX).entrySet()) {
      found += entry.getValue();
      if (found >= units) {
        return openFor(entry.getKey(), minDuration);
      }
    }
    return Instant.MAX;
  }

  /** Returns when a run of that length ends, given that it pauses between the spans. */
  Instant end(Instant start, Duration run) {
    Duration left = run;
    for (WindowSpan span : spans) {
      if (span.closes().isAfter(start)) {
        Instant from = Comparables.max(span.opens(), start);
        if (!from.plus(left).isAfter(span.closes())) {
          return from.plus(left);
        }
        left = left.minus(Duration.between(from, span.closes()));
      }
    }
    return Instant.MAX;
  }

  /** Allocates the units that come free first, until the given instant. */
  void take(int units, Instant until) {
    int taken = 0;
    while (taken < units && !freed.isEmpty()) {
      Map.Entry<Instant, Integer> first = freed.pollFirstEntry();
      int part = Math.min(first.getValue(), units - taken);
      if (part < first.getValue()) {
        freed.put(first.getKey(), first.getValue() - part);
      }
      taken += part;
    }
    freed.merge(until, taken, Integer::sum);
  }

  private Instant openFor(Instant earliest, @Nullable Duration minDuration) {
    for (WindowSpan span : spans) {
      Instant start = Comparables.max(span.opens(), earliest);
      if (!span.closes().isBefore(minDuration == null ? Instant.MAX : start.plus(minDuration))) {
        return start;
      }
    }
    return Instant.MAX;
  }
}
