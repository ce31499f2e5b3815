package io.nightgrid.core.scheduling;

import io.nightgrid.core.calendar.Outlook;
import io.nightgrid.core.model.Host;
import io.nightgrid.core.model.Pool;
import io.nightgrid.core.model.Timing;
import io.nightgrid.protocol.policy.DesktopPolicy;
import io.nightgrid.protocol.policy.WindowSpan;
import io.nightgrid.protocol.wire.VersionedJson;
import java.time.Instant;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Optional;
import java.util.Set;
import java.util.function.Predicate;
import org.jspecify.annotations.Nullable;

/**
 * One pool in one planning cycle. It makes an {@link #offer} to the queue, and then says which
 * {@link #desktops} are open, given what the queue took.
 *
 * @param outlook null if the pool's window doesn't exist
 * @param policy what its desktops are to hold, as text; null without a window
 * @param members its desktops, best first
 */
record Lending(Pool pool, @Nullable Outlook outlook, @Nullable String policy, List<Host> members) {

  /** Sorts desktops into pools, by {@link Pool#PRECEDENCE}. */
  static List<Lending> of(List<Pool> pools, Map<String, Outlook> windows, List<Host> desktops) {
    var lendings = new ArrayList<Lending>();
    List<Host> left = desktops;
    for (Pool pool : pools.stream().sorted(Pool.PRECEDENCE).toList()) {
      var members = new ArrayList<Host>();
      var others = new ArrayList<Host>();
      left.forEach(host -> (pool.selects(host) ? members : others).add(host));
      members.sort(pool.ranking());
      Outlook outlook = windows.get(pool.window());
      lendings.add(
          new Lending(pool, outlook, outlook == null ? null : policy(pool, outlook), members));
      left = others;
    }
    return lendings;
  }

  private static String policy(Pool pool, Outlook outlook) {
    List<WindowSpan> spans = pool.paused() ? List.of() : outlook.spans();
    return VersionedJson.write(new DesktopPolicy(pool.name(), pool.criteria(), spans));
  }

  /** Returns the span in progress. A paused pool has none. */
  Optional<WindowSpan> spanAt(Instant now) {
    return outlook == null || pool.paused() ? Optional.empty() : outlook.spanAt(now);
  }

  /** Returns when the span in progress gets too short for a start, which may be past. */
  Optional<Instant> lastStart(Instant now, Timing timing) {
    return spanAt(now)
        .map(span -> span.closes().minus(timing.slotLength()).minus(timing.shortestRun()));
  }

  /** Returns what the pool has to give while its window is open. */
  Offer offer(Predicate<Host> occupied, Set<String> lost) {
    return new Offer(
        members.stream().filter(host -> !occupied.test(host) && fit(host, lost)).toList(),
        Math.max(0, pool.size() - (int) members.stream().filter(occupied).count()));
  }

  /** Returns the desktops that may keep their jobs: all, unless the pool has been made smaller. */
  List<Host> staying(Predicate<Host> occupied) {
    return members.stream().filter(occupied).limit(pool.size()).toList();
  }

  /** Returns whether a pod may be sent. An agent refuses one that comes before the policy. */
  boolean ready(Host host) {
    return !host.cordoned() && Objects.equals(host.policy(), policy);
  }

  /**
   * Opens the desktops that have a job or are about to get one. A fixed pool fills up to its size
   * with the best of the others.
   *
   * @param taken the desktops that this cycle has given to waiting jobs, ready or not
   */
  Map<String, Plan.Desktop> desktops(
      Predicate<Host> occupied, Set<String> taken, Set<String> lost, Instant now) {
    Predicate<Host> needed = occupied.or(host -> taken.contains(host.name()));
    long places =
        pool.sizing() == Pool.Sizing.DEMAND
            ? 0
            : pool.size()
                - members.stream().filter(host -> needed.test(host) && fit(host, lost)).count();
    DesktopState ifFit = spanAt(now).isPresent() ? DesktopState.IDLE : DesktopState.CLOSED;
    // A pause doesn't lift an administrator's cordon. Only the end of the span does.
    DesktopState ifCordoned =
        outlook != null && outlook.spanAt(now).isPresent()
            ? DesktopState.CORDONED
            : DesktopState.CLOSED;

    var desktops = new HashMap<String, Plan.Desktop>();
    for (Host host : members) {
      DesktopState state = cordoned(host) ? ifCordoned : exclusion(host, lost).orElse(ifFit);
      if (state == DesktopState.IDLE) {
        if (occupied.test(host)) {
          state = DesktopState.BUSY;
        } else if (!needed.test(host) && places-- <= 0) {
          state = DesktopState.SPARE;
        }
      }
      desktops.put(host.name(), new Plan.Desktop(pool.name(), policy, state, host.unfit()));
    }
    return desktops;
  }

  private static boolean fit(Host host, Set<String> lost) {
    return !cordoned(host) && exclusion(host, lost).isEmpty();
  }

  private static boolean cordoned(Host host) {
    return Cordons.byAdministrator(host.cordoned(), host.labels());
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

  /**
   * What a pool has to give.
   *
   * @param idle every fit desktop that has no job, open or not, best first
   * @param places how many of them may be taken, over all machine types
   */
  record Offer(List<Host> idle, int places) {}
}
