package io.nightgrid.operator.metrics;

import static java.util.Objects.requireNonNullElse;

import io.micrometer.core.instrument.MeterRegistry;
import io.micrometer.core.instrument.Tags;
import io.micrometer.core.instrument.Timer;
import io.nightgrid.core.lifecycle.Phase;
import io.nightgrid.core.model.Verdict;
import io.nightgrid.core.model.WaitReason;
import io.nightgrid.core.model.Words;
import io.nightgrid.core.scheduling.DesktopState;
import io.nightgrid.core.scheduling.Plan;
import io.nightgrid.operator.cluster.JobView;
import io.nightgrid.operator.planner.Planner;
import jakarta.inject.Singleton;
import java.util.ArrayList;
import java.util.EnumSet;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.function.Function;
import java.util.stream.Collectors;
import java.util.stream.Stream;

/** Publishes each planning cycle. There is no series for any one job or desktop. */
@Singleton
public final class PlanMetrics {
  private final Gauges jobs;
  private final Gauges waiting;
  private final Gauges desktops;
  private final Gauges windows;
  private final StoreMetrics store;
  private final Timer planTime;

  PlanMetrics(MeterRegistry registry) {
    jobs = new Gauges(registry, "nightgrid.jobs", "Jobs, by phase");
    waiting = new Gauges(registry, "nightgrid.jobs.waiting", "Jobs in the queue, by reason");
    desktops = new Gauges(registry, "nightgrid.desktops", "Desktops, by pool and state");
    windows = new Gauges(registry, "nightgrid.window.open", "1 while the window is open, else 0");
    store = new StoreMetrics(registry);
    planTime =
        Timer.builder("nightgrid.plan")
            .description("Time for one planning cycle")
            .register(registry);
  }

  public void record(Planner.Cycle cycle) {
    planTime.record(cycle.took());
    store.record(cycle.snapshot().active());
    Plan plan = cycle.plan();
    jobs.set(count(Tags.empty(), "phase", Phase.class, cycle.jobs().stream().map(JobView::phase)));
    Stream<WaitReason> reasons =
        plan.jobs().values().stream()
            .filter(Verdict.Wait.class::isInstance)
            .map(verdict -> ((Verdict.Wait) verdict).reason());
    waiting.set(count(Tags.empty(), "reason", WaitReason.class, reasons));

    var byPool = new HashMap<String, List<DesktopState>>();
    cycle.snapshot().site().pools().forEach(pool -> byPool.put(pool.name(), new ArrayList<>()));
    for (Plan.Desktop desktop : plan.desktops().values()) {
      byPool
          .computeIfAbsent(requireNonNullElse(desktop.pool(), ""), pool -> new ArrayList<>())
          .add(desktop.state());
    }
    var counts = new HashMap<Tags, Long>();
    byPool.forEach(
        (pool, states) ->
            counts.putAll(
                count(Tags.of("pool", pool), "state", DesktopState.class, states.stream())));
    desktops.set(counts);

    var open = new HashMap<Tags, Long>();
    plan.windows()
        .forEach(
            (name, outlook) ->
                open.put(
                    Tags.of("window", name), outlook.spanAt(cycle.at()).isPresent() ? 1L : 0L));
    windows.set(open);
  }

  /** Counts each constant, with 0 for those that don't occur. */
  private static <E extends Enum<E>> Map<Tags, Long> count(
      Tags common, String tag, Class<E> type, Stream<E> values) {
    Map<E, Long> counts =
        values.collect(Collectors.groupingBy(Function.identity(), Collectors.counting()));
    return EnumSet.allOf(type).stream()
        .collect(
            Collectors.toMap(
                each -> common.and(tag, Words.of(each)), each -> counts.getOrDefault(each, 0L)));
  }
}
