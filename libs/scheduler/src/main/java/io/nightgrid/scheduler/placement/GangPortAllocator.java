package io.nightgrid.scheduler.placement;

import io.nightgrid.protocol.order.GangOrder;
import io.nightgrid.scheduler.model.job.ActiveJob;
import io.nightgrid.scheduler.model.job.JobId;
import java.util.HashMap;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.OptionalInt;
import java.util.Set;

/**
 * Gives each gang a port that no other live attempt has on the same leader host.
 *
 * <p>The search starts at a point given by job and attempt. So a job's next attempt moves on to
 * another port, and one just given up is unlikely to be taken again at once.
 */
public final class GangPortAllocator {
  private final Range range;
  private final Map<String, Set<Integer>> inUse = new HashMap<>();

  public GangPortAllocator(Range range, List<ActiveJob> active) {
    this.range = range;
    active.forEach(job -> inUseOn(job.placement().leader().node()).add(job.placement().port()));
  }

  OptionalInt allocate(String host, JobId job, int attempt) {
    int size = range.leaders();
    for (int step = 0; step < size; step++) {
      int port = range.first() + Math.floorMod((long) job.uid().hashCode() + attempt + step, size);
      if (inUseOn(host).add(port)) {
        return OptionalInt.of(port);
      }
    }
    return OptionalInt.empty();
  }

  GangOrder.PortRange forMpi() {
    return new GangOrder.PortRange(range.first() + range.leaders(), range.last());
  }

  private Set<Integer> inUseOn(String host) {
    return inUse.computeIfAbsent(host, name -> new HashSet<>());
  }

  /** All ports that gangs use, both ends included: a tenth for leaders, and the rest for MPI. */
  public record Range(int first, int last) {
    public Range {
      if (first < 1024 || last - first + 1 < 20 || last > 65_535) {
        throw new IllegalArgumentException(
            "Gang ports %d to %d won't do. Give 20 or more, within 1024 to 65535."
                .formatted(first, last));
      }
    }

    int leaders() {
      return (last - first + 1) / 10;
    }
  }
}
