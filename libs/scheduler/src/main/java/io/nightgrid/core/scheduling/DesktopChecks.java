package io.nightgrid.core.scheduling;

import io.nightgrid.core.calendar.Outlook;
import io.nightgrid.core.model.Host;
import io.nightgrid.core.model.Pool;
import io.nightgrid.core.model.Words;
import io.nightgrid.protocol.explain.DesktopExplanation;
import io.nightgrid.protocol.metadata.NodeMetadataKeys;
import io.nightgrid.protocol.report.AvailabilityReason;
import java.time.Instant;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.stream.Collectors;
import org.jspecify.annotations.Nullable;

/** Goes through all that must hold for a desktop to be lent. */
final class DesktopChecks {
  private static final Map<AvailabilityReason, String> AGENT_SAYS =
      Map.ofEntries(
          Map.entry(AvailabilityReason.NO_POLICY, "Its agent has no policy yet."),
          Map.entry(
              AvailabilityReason.OWNER_ACTIVE, "Its owner is using it, or was a short while ago."),
          Map.entry(
              AvailabilityReason.FORBIDDEN_PROCESS, "It runs a program that its pool forbids."),
          Map.entry(AvailabilityReason.LOW_DISK, "It has less free disk than its pool asks for."),
          Map.entry(AvailabilityReason.OWNER_BUSY, "Its owner's programs use too much CPU."),
          Map.entry(AvailabilityReason.LOW_MEMORY, "It has too little free memory."),
          Map.entry(AvailabilityReason.PAUSED, "Its owner has paused the lending."),
          Map.entry(AvailabilityReason.DRAINING, "Its agent is about to be upgraded."),
          Map.entry(AvailabilityReason.SHUTTING_DOWN, "It is shutting down."),
          Map.entry(
              AvailabilityReason.SENSOR_FAILED, "A sensor has failed, so it counts as in use."),
          Map.entry(AvailabilityReason.SET_ASIDE, "Its agent has set it aside after failures."));

  private final List<DesktopExplanation.Check> checks = new ArrayList<>();
  private final Instant now;

  private DesktopChecks(Instant now) {
    this.now = now;
  }

  static DesktopExplanation of(Workings workings, String name) {
    Instant now = workings.now();
    Plan.Desktop desktop = workings.plan().desktops().get(name);
    if (desktop == null) {
      String message = "Node %s is not a desktop, so no window applies to it.".formatted(name);
      return new DesktopExplanation(
          DesktopExplanation.VERSION, now, null, "NoDesktop", false, message, List.of(), null);
    }
    Host host =
        workings.snapshot().hosts().stream()
            .filter(each -> each.name().equals(name))
            .findFirst()
            .orElseThrow();
    Optional<Lending> pool =
        workings.lendings().stream()
            .filter(each -> each.pool().name().equals(desktop.pool()))
            .findFirst();

    var list = new DesktopChecks(now);
    list.check(
        !workings.snapshot().lostHosts().contains(name),
        "It answers.",
        "It doesn't answer: it is off or asleep, or its agent is down.");
    list.administrator(host, desktop.state());
    list.check(
        pool.isPresent(),
        "It is in pool " + desktop.pool() + ".",
        "No DesktopPool selects it. Compare its labels with the pools' nodeSelector.");
    pool.ifPresent(list::window);
    list.check(host.unfit() == null, "It is idle and fit.", unfit(host.unfit()));
    if (desktop.state() == DesktopState.SPARE) {
      list.spare(pool.orElseThrow().pool());
    }
    return new DesktopExplanation(
        DesktopExplanation.VERSION,
        now,
        desktop.pool(),
        Words.of(desktop.state()),
        desktop.state().open(),
        list.summary(desktop.state()),
        List.copyOf(list.checks),
        pool.map(Lending::outlook)
            .filter(outlook -> outlook.spanAt(now).isEmpty())
            .flatMap(outlook -> outlook.nextOpening(now))
            .orElse(null));
  }

  private void administrator(Host host, DesktopState state) {
    check(
        !host.held() && state != DesktopState.CORDONED,
        "No administrator holds it back.",
        host.held()
            ? "An administrator holds it back with the label " + NodeMetadataKeys.HOLD + "."
            : "An administrator has cordoned it, which lasts until its window closes.");
  }

  private void window(Lending lending) {
    Pool pool = lending.pool();
    check(!pool.paused(), "Its pool isn't paused.", "Pool " + pool.name() + " is paused.");
    Outlook outlook = lending.outlook();
    check(
        outlook != null && outlook.spanAt(now).isPresent(),
        "Window " + pool.window() + " is open.",
        outlook == null
            ? "TimeWindow " + pool.window() + " doesn't exist, or can't be read."
            : "Window " + pool.window() + " is closed.");
  }

  private void spare(Pool pool) {
    checks.add(
        new DesktopExplanation.Check(
            false,
            pool.sizing() == Pool.Sizing.DEMAND
                ? "Its pool opens desktops on demand, and no waiting job has been given this one."
                : "Its pool lends at most %d desktops, and others are busy or rank higher."
                    .formatted(pool.size())));
  }

  private static String unfit(@Nullable String reason) {
    if (Host.AGENT_OUTDATED.equals(reason)) {
      return "Its agent is too old for this operator's jobs. Upgrade the package on it.";
    }
    return Words.parse(AvailabilityReason.class, reason)
        .map(AGENT_SAYS::get)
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
