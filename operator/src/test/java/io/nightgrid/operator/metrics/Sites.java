package io.nightgrid.operator.metrics;

import io.nightgrid.core.model.Demand;
import io.nightgrid.core.model.Pool;
import io.nightgrid.core.model.QueueRules;
import io.nightgrid.core.scheduling.Snapshot;
import io.nightgrid.operator.Samples;
import io.nightgrid.operator.cluster.Specs;
import io.nightgrid.protocol.policy.LendingCriteria;
import java.time.Duration;
import java.util.List;
import java.util.Map;

/** Small snapshots. */
final class Sites {
  static final Pool STUDIO =
      new Pool(
          "studio",
          "nights",
          Map.of(),
          new LendingCriteria(0, List.of(), Duration.ZERO, 0, 0),
          List.of(),
          9);
  static final Demand DEMAND = Specs.demand(Samples.job("any").getSpec());

  private Sites() {}

  static Snapshot.Site site(QueueRules... queues) {
    return new Snapshot.Site(
        Map.of(),
        List.of(STUDIO),
        Map.of(),
        List.of(),
        Map.of(),
        Map.of(),
        List.of(queues),
        Map.of());
  }
}
