package io.nightgrid.operator.cluster;

import io.fabric8.kubernetes.api.model.ObjectMeta;
import io.fabric8.kubernetes.api.model.Quantity;
import io.nightgrid.api.v1alpha1.DesktopPool;
import io.nightgrid.api.v1alpha1.DesktopPoolSpec;
import io.nightgrid.api.v1alpha1.DynaJob;
import io.nightgrid.api.v1alpha1.DynaJobSpec;
import io.nightgrid.core.model.Demand;
import io.nightgrid.core.model.Host;
import io.nightgrid.core.model.JobId;
import io.nightgrid.core.model.Pool;
import io.nightgrid.policy.Criteria;
import java.time.Duration;
import java.util.Map;
import java.util.Set;

/** Reads the specs of pools and jobs, which the schema has checked in full. */
public final class Specs {
  private Specs() {}

  public static JobId id(DynaJob job) {
    ObjectMeta metadata = job.getMetadata();
    return new JobId(metadata.getNamespace(), metadata.getName(), metadata.getUid());
  }

  public static Demand demand(DynaJobSpec spec) {
    Set<Host.Role> roles =
        switch (spec.placement().hosts()) {
          case ANY -> Set.of(Host.Role.DEDICATED, Host.Role.DESKTOP);
          case DEDICATED -> Set.of(Host.Role.DEDICATED);
          case DESKTOPS -> Set.of(Host.Role.DESKTOP);
        };
    return new Demand(spec.ranks(), 0, 0, roles);
  }

  /** Reads a duration such as 1h30m. */
  public static Duration duration(String text) {
    return Duration.parse("PT" + text);
  }

  static Pool pool(DesktopPool pool) {
    DesktopPoolSpec spec = pool.getSpec();
    return new Pool(
        pool.getMetadata().getName(),
        spec.timeWindowName(),
        spec.nodeSelector() == null ? Map.of() : spec.nodeSelector().matchLabels(),
        criteria(spec.criteria()),
        spec.rankBy().stream().map(Specs::rank).toList(),
        spec.size() == null ? Pool.UNLIMITED : spec.size().max());
  }

  /** The API sets no bounds on the owner's CPU use and memory, so the policy has none. */
  private static Criteria criteria(DesktopPoolSpec.Criteria criteria) {
    return new Criteria(
        Quantities.whole(new Quantity(criteria.minFreeDisk())),
        criteria.forbiddenProcesses(),
        duration(criteria.minIdle()),
        Long.MAX_VALUE,
        0);
  }

  private static Pool.Rank rank(DesktopPoolSpec.RankBy rankBy) {
    return switch (rankBy) {
      case CPU_FACTOR -> Pool.Rank.CPU_FACTOR;
      case MEMORY -> Pool.Rank.MEMORY;
      case CORES -> Pool.Rank.CORES;
    };
  }
}
