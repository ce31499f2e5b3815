package io.nightgrid.core.scheduling;

import io.nightgrid.core.calendar.Outlook;
import io.nightgrid.core.model.Host;
import io.nightgrid.core.model.Pool;
import io.nightgrid.core.model.Timing;
import io.nightgrid.policy.DesktopPolicy;
import io.nightgrid.policy.Span;
import io.nightgrid.wire.Json;
import java.time.Instant;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import org.jspecify.annotations.Nullable;

/**
 * One pool at one instant.
 *
 * @param outlook null if the pool's window doesn't exist
 * @param members its desktops, best first
 */
record Lending(Pool pool, @Nullable Outlook outlook, List<Host> members) {

  /** Sorts desktops into pools. A desktop joins the first pool, by name, that selects it. */
  static List<Lending> of(List<Pool> pools, Map<String, Outlook> windows, List<Host> desktops) {
    var lendings = new ArrayList<Lending>();
    List<Host> left = desktops;
    for (Pool pool : pools.stream().sorted(Comparator.comparing(Pool::name)).toList()) {
      var members = new ArrayList<Host>();
      var others = new ArrayList<Host>();
      left.forEach(host -> (pool.selects(host) ? members : others).add(host));
      members.sort(pool.ranking());
      lendings.add(new Lending(pool, windows.get(pool.window()), members));
      left = others;
    }
    return lendings;
  }

  Optional<Span> spanAt(Instant now) {
    return outlook == null ? Optional.empty() : outlook.spanAt(now);
  }

  /** Returns when the span in progress gets too short for a start, which may be past. */
  Optional<Instant> lastStart(Instant now, Timing timing) {
    return spanAt(now)
        .map(span -> span.closes().minus(timing.slotLength()).minus(timing.shortestRun()));
  }

  boolean takesJobs(Instant now, Timing timing) {
    return lastStart(now, timing).filter(now::isBefore).isPresent();
  }

  /** Opens the best fit desktops, up to the pool's size. One that has a job keeps its place. */
  Map<String, Plan.Desktop> desktops(Occupancy occupancy, Set<String> lost, Instant now) {
    String policy =
        outlook == null
            ? null
            : Json.write(new DesktopPolicy(pool.name(), pool.criteria(), outlook.spans()));
    boolean open = spanAt(now).isPresent();
    long places =
        pool.size()
            - members.stream()
                .filter(host -> occupancy.occupied(host) && exclusion(host, lost).isEmpty())
                .count();

    var desktops = new HashMap<String, Plan.Desktop>();
    for (Host host : members) {
      DesktopState state =
          exclusion(host, lost).orElse(open ? DesktopState.IDLE : DesktopState.CLOSED);
      if (state == DesktopState.IDLE) {
        if (occupancy.occupied(host)) {
          state = DesktopState.BUSY;
        } else if (places-- <= 0) {
          state = DesktopState.SPARE;
        }
      }
      desktops.put(host.name(), new Plan.Desktop(pool.name(), policy, state));
    }
    return desktops;
  }

  static Optional<DesktopState> exclusion(Host host, Set<String> lost) {
    if (lost.contains(host.name())) {
      return Optional.of(DesktopState.LOST);
    }
    if (host.held()) {
      return Optional.of(DesktopState.HELD);
    }
    return host.unfit() == null ? Optional.empty() : Optional.of(DesktopState.UNAVAILABLE);
  }
}
