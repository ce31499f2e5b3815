package io.nightgrid.operator.controller.pool;

import io.nightgrid.api.v1alpha1.Condition;
import io.nightgrid.api.v1alpha1.DesktopPool;
import io.nightgrid.api.v1alpha1.DesktopPoolSpec;
import io.nightgrid.api.v1alpha1.DesktopPoolStatus;
import io.nightgrid.operator.controller.StatusConditionsBuilder;
import io.nightgrid.operator.deserialization.LenientResourceDeserializer;
import io.nightgrid.protocol.report.AvailabilityReason;
import io.nightgrid.scheduler.calendar.WindowCalendar;
import io.nightgrid.scheduler.model.plan.DesktopState;
import io.nightgrid.scheduler.model.plan.SchedulingPlan;
import io.nightgrid.scheduler.model.site.ApiValueFormat;
import io.nightgrid.scheduler.model.site.SchedulableHost;
import java.time.Instant;
import java.util.Arrays;
import java.util.Collections;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.TreeMap;
import java.util.stream.Collectors;
import java.util.stream.Stream;

/** Builds a DesktopPool's status from a plan. */
final class PoolStatusBuilder {
  /** An agent may write any text as its reason, and a status must stay small and valid. */
  private static final Set<String> REASONS =
      Stream.concat(
              Arrays.stream(AvailabilityReason.values()).map(AvailabilityReason::reason),
              Stream.of(
                  SchedulableHost.AGENT_OUTDATED, "NoAgent", "NotReady", "Resting", "Tainted"))
          .collect(Collectors.toUnmodifiableSet());

  private PoolStatusBuilder() {}

  static DesktopPoolStatus of(DesktopPool pool, SchedulingPlan plan, Instant now) {
    List<SchedulingPlan.Desktop> members =
        plan.desktops().values().stream()
            .filter(desktop -> pool.getMetadata().getName().equals(desktop.pool()))
            .toList();
    List<DesktopState> states = members.stream().map(SchedulingPlan.Desktop::state).toList();
    return new DesktopPoolStatus(
        states.size(),
        (int) states.stream().filter(DesktopState::fit).count(),
        (int) states.stream().filter(DesktopState::open).count(),
        Collections.frequency(states, DesktopState.BUSY),
        count(states.stream().map(ApiValueFormat::of)),
        count(members.stream().filter(each -> !each.state().fit()).map(PoolStatusBuilder::reason)),
        pool.getMetadata().getGeneration(),
        conditions(pool, plan, now));
  }

  /** A pool that can't be read is in no plan, and has no desktops. */
  static DesktopPoolStatus ofUnreadable(DesktopPool pool, Instant now) {
    String why = LenientResourceDeserializer.whyUnreadable(pool);
    StatusConditionsBuilder conditions =
        conditionsBuilder(pool, now)
            .stalled(LenientResourceDeserializer.REASON, why)
            .set("Lending", false, LenientResourceDeserializer.REASON, why);
    return new DesktopPoolStatus(
        0, 0, 0, 0, Map.of(), Map.of(), conditions.generation(), conditions.list());
  }

  private static StatusConditionsBuilder conditionsBuilder(DesktopPool pool, Instant now) {
    return new StatusConditionsBuilder(
        pool.getStatus() == null ? null : pool.getStatus().conditions(), pool, now);
  }

  private static String reason(SchedulingPlan.Desktop desktop) {
    if (desktop.state() != DesktopState.UNAVAILABLE) {
      return ApiValueFormat.of(desktop.state());
    }
    return Optional.ofNullable(desktop.reason()).filter(REASONS::contains).orElse("Unknown");
  }

  private static Map<String, Integer> count(Stream<String> values) {
    return values.collect(Collectors.toMap(word -> word, word -> 1, Integer::sum, TreeMap::new));
  }

  private static List<Condition> conditions(DesktopPool pool, SchedulingPlan plan, Instant now) {
    String window = pool.getSpec().timeWindowName();
    WindowCalendar calendar = plan.windows().get(window);
    StatusConditionsBuilder conditions = conditionsBuilder(pool, now);
    if (calendar == null) {
      String message =
          "No desktop is lent, because TimeWindow %s is missing or not ready. Create or correct it, or change spec.timeWindowName."
              .formatted(window);
      return conditions
          .reconciling("NoWindow", message)
          .set("Lending", false, "NoWindow", message)
          .list();
    }
    conditions.ready("Valid", "The pool follows TimeWindow %s.".formatted(window));
    if (pool.getSpec().paused()) {
      conditions.set("Lending", false, "Paused", "Nothing is lent until spec.paused is cleared.");
    } else if (pool.getSpec().mode() == DesktopPoolSpec.Mode.OBSERVE) {
      conditions.set(
          "Lending",
          false,
          "Observing",
          "Nothing is lent until spec.mode is Lend. See what could be: kubectl nightgrid report");
    } else if (calendar.spanAt(now).isPresent()) {
      conditions.set("Lending", true, "WindowOpen", "TimeWindow %s is open.".formatted(window));
    } else {
      conditions.set(
          "Lending", false, "WindowClosed", "TimeWindow %s is closed.".formatted(window));
    }
    return conditions.list();
  }
}
