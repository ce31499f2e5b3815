package io.nightgrid.operator.metrics;

import static java.util.Objects.requireNonNullElse;

import io.micrometer.core.instrument.MeterRegistry;
import io.micrometer.core.instrument.Tags;
import io.nightgrid.api.v1alpha1.DesktopPool;
import io.nightgrid.api.v1alpha1.DesktopPoolStatus;
import io.nightgrid.protocol.policy.WindowSpan;
import io.nightgrid.scheduler.calendar.WindowCalendar;
import io.nightgrid.scheduler.model.job.HostLack;
import io.nightgrid.scheduler.model.plan.DesktopState;
import io.nightgrid.scheduler.model.plan.JobFindings;
import io.nightgrid.scheduler.model.plan.SchedulingPlan;
import io.nightgrid.scheduler.model.site.ApiValueFormat;
import io.nightgrid.scheduler.model.site.DesktopPoolRules;
import java.time.Instant;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** Publishes the states of windows, pools and desktops. */
final class PoolMetrics {
  private final GaugeFamily desktops;
  private final GaugeFamily excluded;
  private final GaugeFamily wanted;
  private final GaugeFamily faulty;
  private final GaugeFamily lending;
  private final GaugeFamily open;
  private final GaugeFamily nextEdge;

  PoolMetrics(MeterRegistry registry) {
    desktops = new GaugeFamily(registry, "nightgrid.desktops", "Desktops, by pool and state");
    excluded =
        new GaugeFamily(
            registry, "nightgrid.desktops.excluded", "Desktops that can't be lent, by reason");
    wanted =
        new GaugeFamily(
            registry, "nightgrid.desktops.wanted", "Desktops that are asked to be awake for jobs");
    faulty =
        new GaugeFamily(
            registry, "nightgrid.hosts.faulty", "Hosts that lack something that jobs need");
    lending =
        new GaugeFamily(
            registry, "nightgrid.pool.lending", "1 while its window is open and it isn't paused");
    open = new GaugeFamily(registry, "nightgrid.window.open", "1 while the window is open, else 0");
    nextEdge =
        new GaugeFamily(
            registry,
            "nightgrid.window.next.edge.timestamp.seconds",
            "When the window next opens or closes");
  }

  /** Returns the span in which the pool is lending, if it is. */
  static Optional<WindowSpan> span(DesktopPoolRules pool, SchedulingPlan plan, Instant now) {
    return Optional.ofNullable(plan.windows().get(pool.window()))
        .filter(calendar -> !pool.paused())
        .flatMap(calendar -> calendar.spanAt(now));
  }

  /** The label is empty for a desktop that is in no pool. */
  static Tags tags(@Nullable String pool) {
    return Tags.of("pool", requireNonNullElse(pool, ""));
  }

  static Stream<Tags> series(List<DesktopPoolRules> pools) {
    return Stream.concat(Stream.of(""), pools.stream().map(DesktopPoolRules::name))
        .map(PoolMetrics::tags);
  }

  void record(List<DesktopPoolRules> pools, SchedulingPlan plan, Instant now) {
    desktops.count(
        series(pools).flatMap(pool -> GaugeFamily.each(pool, "state", DesktopState.values())),
        plan.desktops().values().stream()
            .map(desktop -> tags(desktop.pool()).and("state", ApiValueFormat.of(desktop.state()))));
    wanted.count(
        series(pools),
        plan.desktops().values().stream()
            .filter(desktop -> desktop.wantedUntil() != null && desktop.wantedUntil().isAfter(now))
            .map(desktop -> tags(desktop.pool())));
    var lent = new HashMap<Tags, Integer>();
    pools.forEach(pool -> lent.put(tags(pool.name()), span(pool, plan, now).isPresent() ? 1 : 0));
    lending.set(lent);

    var states = new HashMap<Tags, Integer>();
    var edges = new HashMap<Tags, Long>();
    for (var entry : plan.windows().entrySet()) {
      Tags window = Tags.of("window", entry.getKey());
      WindowCalendar calendar = entry.getValue();
      boolean isOpen = calendar.spanAt(now).isPresent();
      states.put(window, isOpen ? 1 : 0);
      (isOpen ? calendar.nextClosing(now) : calendar.nextOpening(now))
          .ifPresent(edge -> edges.put(window, edge.getEpochSecond()));
    }
    open.set(states);
    nextEdge.set(edges);
  }

  void recordFaults(JobFindings findings) {
    faulty.count(
        GaugeFamily.each(Tags.empty(), "lacks", HostLack.Kind.values()),
        findings.hostFaults().values().stream()
            .flatMap(faults -> faults.stream().map(JobFindings.Fault::kind).distinct())
            .map(kind -> Tags.of("lacks", ApiValueFormat.of(kind))));
  }

  /** An agent may give any text as its reason. A pool's status holds only the known ones. */
  void recordExclusions(List<DesktopPool> pools) {
    var counts = new HashMap<Tags, Integer>();
    for (DesktopPool pool : pools) {
      Tags common = tags(pool.getMetadata().getName());
      Optional.ofNullable(pool.getStatus())
          .map(DesktopPoolStatus::excluded)
          .orElse(Map.of())
          .forEach((reason, count) -> counts.put(common.and("reason", reason), count));
    }
    excluded.set(counts);
  }
}
