package io.nightgrid.core.scheduling;

import io.nightgrid.core.model.Demand;
import io.nightgrid.core.model.Host;
import io.nightgrid.core.model.Timing;
import io.nightgrid.core.model.Verdict;
import io.nightgrid.core.model.WaitReason;
import java.time.Instant;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.List;
import java.util.Optional;
import java.util.stream.Stream;

/**
 * Says why a job found no room. It asks where the job would fit if every host were idle, so the
 * answer stays the same while other jobs and owners come and go.
 */
final class Diagnosis {
  private final List<HostGroup> whenIdle = new ArrayList<>();
  private final Timing timing;
  private final Instant now;

  Diagnosis(List<Host> dedicated, List<Lending> lendings, Timing timing, Instant now) {
    this.timing = timing;
    this.now = now;
    whenIdle.addAll(HostGroup.of(null, dedicated, host -> host.machine().allocatable()));
    for (Lending lending : lendings) {
      whenIdle.addAll(
          HostGroup.of(lending, lending.members(), host -> host.machine().allocatable()));
    }
  }

  Verdict.Wait of(Demand demand) {
    boolean dedicated = false;
    var pools = new ArrayList<Lending>();
    for (HostGroup group : whenIdle) {
      Lending lending = group.lending();
      Optional<HostGroup.Fit> fit = group.fit(demand);
      if (lending == null) {
        dedicated |= fit.isPresent();
      } else if (fit.filter(found -> found.shares().size() <= lending.pool().size()).isPresent()) {
        pools.add(lending);
      }
    }

    String needs =
        "The job needs %d %s on one machine type. "
            .formatted(demand.ranks(), demand.ranks() == 1 ? "rank" : "ranks");
    if (!pools.isEmpty()) {
      return desktops(
          pools,
          needs
              + (dedicated
                  ? "The dedicated hosts are busy, and "
                  : "It can use only desktops, and "));
    }
    if (dedicated) {
      return new Verdict.Wait(
          WaitReason.DEDICATED_BUSY,
          needs + "It can use only dedicated hosts, and they are busy or out of service.");
    }
    return new Verdict.Wait(
        WaitReason.NO_SUITABLE_HOSTS,
        needs
            + "No group of hosts that it may use is large enough, even when idle. Ask for less, or ask an administrator for more hosts.");
  }

  private Verdict.Wait desktops(List<Lending> pools, String lead) {
    if (pools.stream().anyMatch(pool -> pool.takesJobs(now, timing))) {
      return new Verdict.Wait(
          WaitReason.NOT_ENOUGH_IDLE_HOSTS,
          lead + "the largest group of idle desktops is too small.");
    }
    if (pools.stream().anyMatch(pool -> pool.spanAt(now).isPresent())) {
      return new Verdict.Wait(
          WaitReason.WINDOW_CLOSING,
          lead + "the desktops' window closes too soon for a useful run.");
    }
    String until =
        pools.stream()
            .flatMap(pool -> Stream.ofNullable(pool.outlook()))
            .flatMap(outlook -> outlook.nextOpening(now).stream())
            .min(Comparator.naturalOrder())
            .map(opens -> " until " + opens + ".")
            .orElse(", with no opening in the next two weeks.");
    return new Verdict.Wait(
        WaitReason.WINDOW_CLOSED, lead + "the desktops' window is closed" + until);
  }
}
