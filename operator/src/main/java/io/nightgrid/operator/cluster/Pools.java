package io.nightgrid.operator.cluster;

import io.fabric8.kubernetes.api.model.Quantity;
import io.nightgrid.api.v1alpha1.DesktopPool;
import io.nightgrid.api.v1alpha1.DesktopPoolSpec;
import io.nightgrid.core.model.Pool;
import io.nightgrid.protocol.policy.LendingCriteria;
import java.util.Map;

/** Reads DesktopPools, which the schema has checked in full. */
final class Pools {
  private Pools() {}

  static Pool pool(DesktopPool pool) {
    DesktopPoolSpec spec = pool.getSpec();
    DesktopPoolSpec.PoolSize size = spec.size();
    return new Pool(
        pool.getMetadata().getName(),
        spec.timeWindowName(),
        spec.nodeSelector() == null ? Map.of() : spec.nodeSelector().matchLabels(),
        criteria(spec.criteria()),
        spec.rankBy().stream().map(Pools::rank).toList(),
        size == null ? Pool.UNLIMITED : size.max(),
        size != null && size.policy() == DesktopPoolSpec.SizePolicy.DEMAND
            ? Pool.Sizing.DEMAND
            : Pool.Sizing.FIXED,
        spec.paused());
  }

  private static LendingCriteria criteria(DesktopPoolSpec.Criteria criteria) {
    return new LendingCriteria(
        Quantities.whole(new Quantity(criteria.minFreeDisk())),
        criteria.forbiddenProcesses(),
        Specs.duration(criteria.minIdle()),
        new Quantity(criteria.maxOwnerCpu()).getNumericalAmount().movePointRight(3).longValue(),
        Quantities.whole(new Quantity(criteria.reserveMemory())));
  }

  private static Pool.Rank rank(DesktopPoolSpec.RankBy rankBy) {
    return switch (rankBy) {
      case CPU_FACTOR -> Pool.Rank.CPU_FACTOR;
      case MEMORY -> Pool.Rank.MEMORY;
      case CORES -> Pool.Rank.CORES;
    };
  }
}
