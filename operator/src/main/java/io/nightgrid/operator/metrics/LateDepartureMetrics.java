package io.nightgrid.operator.metrics;

import static java.util.Objects.requireNonNull;
import static java.util.Objects.requireNonNullElse;

import io.micrometer.core.instrument.Counter;
import io.micrometer.core.instrument.MeterRegistry;
import io.micrometer.core.instrument.Tags;
import io.nightgrid.protocol.order.StopDeadlines;
import io.nightgrid.scheduler.model.job.BoundJobPod;
import io.nightgrid.scheduler.model.job.GangPlacement;
import io.nightgrid.scheduler.model.plan.ClusterSnapshot;
import io.nightgrid.scheduler.model.plan.SchedulingPlan;
import io.nightgrid.scheduler.model.site.DesktopPoolRules;
import io.nightgrid.scheduler.model.site.SchedulableHost;
import io.nightgrid.scheduler.model.site.SchedulerTimings;
import java.time.Instant;
import java.util.HashMap;
import java.util.HashSet;
import java.util.List;
import java.util.Set;
import java.util.stream.Collectors;

/**
 * Counts jobs that are still on desktops after the window has closed. The count uses pods and the
 * calendar, so it includes a job that has been deleted, or whose departure was planned wrongly.
 */
final class LateDepartureMetrics {
  private final MeterRegistry registry;
  private final SchedulerTimings timing;
  private final GaugeFamily overdue;
  private Set<AttemptKey> lateBefore = Set.of();
  private final Set<AttemptKey> counted = new HashSet<>();

  LateDepartureMetrics(MeterRegistry registry, SchedulerTimings timing) {
    this.registry = registry;
    this.timing = timing;
    overdue =
        new GaugeFamily(
            registry, "nightgrid.desktops.overdue", "Desktops that hold a job after their close");
  }

  void record(ClusterSnapshot snapshot, SchedulingPlan plan, Instant now) {
    Set<String> closed = closedDesktops(snapshot, plan, now);
    Set<AttemptKey> excused =
        snapshot.active().stream()
            .filter(job -> inLastSlot(job.placement(), now))
            .map(job -> new AttemptKey(job.id().uid(), job.attempt()))
            .collect(Collectors.toSet());
    var hosts = new HashMap<String, Tags>();
    var late = new HashMap<AttemptKey, Tags>();
    for (BoundJobPod pod : snapshot.boundPods()) {
      var key = new AttemptKey(pod.jobUid(), pod.attempt());
      if (closed.contains(pod.host()) && !excused.contains(key)) {
        Tags pool = PoolMetrics.tags(requireNonNull(plan.desktops().get(pod.host())).pool());
        hosts.put(pod.host(), pool);
        late.put(key, pool);
      }
    }
    List<DesktopPoolRules> pools = snapshot.site().pools();
    overdue.count(PoolMetrics.series(pools), hosts.values().stream());
    PoolMetrics.series(pools).forEach(this::departures);
    // A gang counts in its second sample: just after an edit, its departure has yet to move.
    counted.retainAll(late.keySet());
    late.forEach(
        (key, pool) -> {
          if (lateBefore.contains(key) && counted.add(key)) {
            departures(pool).increment();
          }
        });
    lateBefore = late.keySet();
  }

  private static Set<String> closedDesktops(
      ClusterSnapshot snapshot, SchedulingPlan plan, Instant now) {
    var closes = new HashMap<String, Instant>();
    for (DesktopPoolRules pool : snapshot.site().pools()) {
      PoolMetrics.span(pool, plan, now).ifPresent(span -> closes.put(pool.name(), span.closes()));
    }
    var closed = new HashSet<String>();
    for (SchedulableHost host : snapshot.hosts()) {
      SchedulingPlan.Desktop desktop = plan.desktops().get(host.name());
      if (desktop != null) {
        Instant end = closes.get(requireNonNullElse(desktop.pool(), ""));
        if (end == null || !now.isBefore(host.closingTime(end))) {
          closed.add(host.name());
        }
      }
    }
    return closed;
  }

  /** A close at short notice leaves a gang one slot to save its work. */
  private boolean inLastSlot(GangPlacement placement, Instant now) {
    StopDeadlines departure = placement.departure();
    return departure != null
        && now.isBefore(departure.goneBy())
        && !departure.goneBy().isAfter(now.plus(placement.terms().slotLength(timing)));
  }

  private Counter departures(Tags pool) {
    return Counter.builder("nightgrid.late.departures")
        .description("Attempts that still had a pod on a desktop after its close")
        .tags(pool)
        .register(registry);
  }

  private record AttemptKey(String jobUid, int attempt) {}
}
