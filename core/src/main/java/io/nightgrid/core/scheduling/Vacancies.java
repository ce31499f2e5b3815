package io.nightgrid.core.scheduling;

import io.nightgrid.core.model.Demand;
import io.nightgrid.core.model.Host;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.List;
import java.util.Optional;

/** The room that is left as one cycle works through the queue. It only ever shrinks. */
final class Vacancies {
  private static final Comparator<HostGroup.Fit> BEST =
      Comparator.comparing((HostGroup.Fit fit) -> fit.group().lending() != null)
          .thenComparingInt(fit -> fit.shares().size());

  private final List<HostGroup> groups = new ArrayList<>();

  /** Adds the dedicated hosts that take jobs, best first. */
  void addDedicated(List<Host> hosts, Occupancy occupancy) {
    groups.addAll(HostGroup.of(null, hosts, occupancy::free));
  }

  /** Adds a pool's open desktops that have no job, best first. */
  void addDesktops(Lending lending, List<Host> idle) {
    groups.addAll(HostGroup.of(lending, idle, host -> host.machine().allocatable()));
  }

  /** Tries every group. Dedicated hosts win, then the fewest hosts, then the earlier group. */
  Optional<HostGroup.Fit> best(Demand demand) {
    return groups.stream().flatMap(group -> group.fit(demand).stream()).min(BEST);
  }
}
