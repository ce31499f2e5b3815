package io.nightgrid.scheduler.explain;

import io.nightgrid.protocol.explain.DesktopExplanation;
import io.nightgrid.protocol.metadata.NodeMetadataKeys;
import io.nightgrid.protocol.report.AvailabilityReason;
import io.nightgrid.scheduler.calendar.WindowCalendar;
import io.nightgrid.scheduler.capacity.PoolAllocator;
import io.nightgrid.scheduler.model.plan.DesktopState;
import io.nightgrid.scheduler.model.plan.SchedulingPlan;
import io.nightgrid.scheduler.model.site.ApiValueFormat;
import io.nightgrid.scheduler.model.site.DesktopPoolRules;
import io.nightgrid.scheduler.model.site.SchedulableHost;
import java.time.Instant;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.stream.Collectors;
import org.jspecify.annotations.Nullable;

/** Explains why a desktop is lent or not, with one check for each condition. */
final class DesktopStateExplainer {
  private static final Map<AvailabilityReason, String> AVAILABILITY_MESSAGES =
      Map.ofEntries(
          Map.entry(AvailabilityReason.NO_POLICY, "Its agent has no policy yet."),
          Map.entry(
              AvailabilityReason.OWNER_ACTIVE, "Its owner is using it, or was a short while ago."),
          Map.entry(
              AvailabilityReason.FORBIDDEN_PROCESS, "It runs a program that its pool forbids."),
          Map.entry(AvailabilityReason.LOW_DISK, "It has less free disk than its pool asks for."),
          Map.entry(AvailabilityReason.OWNER_BUSY, "Its owner's programs use too much CPU."),
          Map.entry(AvailabilityReason.LOW_MEMORY, "It has too little free memory."),
          Map.entry(AvailabilityReason.ON_BATTERY, "It runs on its battery."),
          Map.entry(AvailabilityReason.SLEEPING, "It has gone to sleep."),
          Map.entry(
              AvailabilityReason.VIRTUAL_MACHINE_OFF,
              "It runs Windows, and its virtual machine is off until it can be lent."),
          Map.entry(AvailabilityReason.PAUSED, "Its owner has paused the lending."),
          Map.entry(AvailabilityReason.DRAINING, "Its agent is about to be upgraded."),
          Map.entry(AvailabilityReason.SHUTTING_DOWN, "It is shutting down."),
          Map.entry(
              AvailabilityReason.SENSOR_FAILED, "A sensor has failed, so it counts as in use."),
          Map.entry(AvailabilityReason.SET_ASIDE, "Its agent has set it aside after failures."));

  private final List<DesktopExplanation.Check> checks = new ArrayList<>();
  private final Instant now;

  private DesktopStateExplainer(Instant now) {
    this.now = now;
  }

  static DesktopExplanation of(SchedulingCycleTrace cycle, String name) {
    Instant now = cycle.now();
    SchedulingPlan.Desktop desktop = cycle.plan().desktops().get(name);
    if (desktop == null) {
      String message = "Node %s is not a desktop, so no window applies to it.".formatted(name);
      return new DesktopExplanation(
          DesktopExplanation.VERSION, now, null, "NoDesktop", false, message, List.of(), null);
    }
    SchedulableHost host =
        cycle.snapshot().hosts().stream()
            .filter(each -> each.name().equals(name))
            .findFirst()
            .orElseThrow();
    Optional<PoolAllocator> pool =
        cycle.allocators().stream()
            .filter(each -> each.pool().name().equals(desktop.pool()))
            .findFirst();

    var explainer = new DesktopStateExplainer(now);
    explainer.check(
        !cycle.snapshot().lostHosts().contains(name),
        "It answers.",
        "It doesn't answer: it is off or asleep, or its agent is down.");
    explainer.checkAdministratorHold(host, desktop.state());
    explainer.check(
        pool.isPresent(),
        "It is in pool " + desktop.pool() + ".",
        "No DesktopPool selects it. Compare its labels with the pools' nodeSelector.");
    pool.ifPresent(explainer::checkWindow);
    explainer.check(host.unfitReason() == null, "It is idle and fit.", unfit(host.unfitReason()));
    for (var fault : cycle.snapshot().findings().hostFaults().getOrDefault(name, List.of())) {
      String text = "It lacks %s. Jobs that need that try it again from %s.";
      explainer.checks.add(
          new DesktopExplanation.Check(false, text.formatted(fault.lacks(), fault.retryAt())));
    }
    if (desktop.state() == DesktopState.SPARE) {
      explainer.addSpareReason(pool.orElseThrow().pool());
    }
    return new DesktopExplanation(
        DesktopExplanation.VERSION,
        now,
        desktop.pool(),
        ApiValueFormat.of(desktop.state()),
        desktop.state().open(),
        explainer.summary(desktop.state()),
        List.copyOf(explainer.checks),
        pool.map(PoolAllocator::calendar)
            .filter(calendar -> calendar.spanAt(now).isEmpty())
            .flatMap(calendar -> calendar.nextOpening(now))
            .orElse(null));
  }

  private void checkAdministratorHold(SchedulableHost host, DesktopState state) {
    check(
        !host.held() && state != DesktopState.CORDONED,
        "No administrator holds it back.",
        host.held()
            ? "An administrator holds it back with the label " + NodeMetadataKeys.HOLD + "."
            : "An administrator has cordoned it, which lasts until its window closes.");
  }

  private void checkWindow(PoolAllocator allocator) {
    DesktopPoolRules pool = allocator.pool();
    check(!pool.paused(), "Its pool isn't paused.", "Pool " + pool.name() + " " + pool.whyPaused());
    WindowCalendar calendar = allocator.calendar();
    check(
        calendar != null && calendar.spanAt(now).isPresent(),
        "Window " + pool.window() + " is open.",
        calendar == null
            ? "TimeWindow " + pool.window() + " doesn't exist, or can't be read."
            : "Window " + pool.window() + " is closed.");
  }

  private void addSpareReason(DesktopPoolRules pool) {
    String text =
        pool.sizing() == DesktopPoolRules.Sizing.DEMAND
            ? "Its pool opens desktops on demand, and no waiting job has been given this one."
            : "Its pool lends at most %d desktops, and others are busy or rank higher."
                .formatted(pool.size());
    checks.add(new DesktopExplanation.Check(false, text));
  }

  private static String unfit(@Nullable String reason) {
    if (SchedulableHost.AGENT_OUTDATED.equals(reason)) {
      return "Its agent is too old for this operator's jobs. Upgrade the package on it.";
    }
    return ApiValueFormat.parse(AvailabilityReason.class, reason)
        .map(AVAILABILITY_MESSAGES::get)
        .orElse("It can't be used, for the reason " + reason + ".");
  }

  private String summary(DesktopState state) {
    if (state.open()) {
      return state == DesktopState.BUSY ? "It is lent, and has a job." : "It is open for jobs.";
    }
    return checks.stream()
        .filter(check -> !check.passes())
        .map(DesktopExplanation.Check::text)
        .collect(Collectors.joining(" "));
  }

  private void check(boolean passes, String ifSo, String ifNot) {
    checks.add(new DesktopExplanation.Check(passes, passes ? ifSo : ifNot));
  }
}
