package io.nightgrid.operator.metrics;

import io.micrometer.core.instrument.MeterRegistry;
import io.micrometer.core.instrument.Tags;
import io.nightgrid.scheduler.model.job.ActiveJob;
import io.nightgrid.scheduler.model.site.LicensePool;
import io.nightgrid.scheduler.model.site.LicenseSeats;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.stream.Stream;

/** Publishes the seats of the license pools that Solvers name. */
final class LicenseMetrics {
  private final GaugeFamily held;
  private final GaugeFamily free;

  LicenseMetrics(MeterRegistry registry) {
    held = new GaugeFamily(registry, "nightgrid.license.seats", "Licence seats that jobs hold");
    free = new GaugeFamily(registry, "nightgrid.license.seats.free", "Licence seats left for jobs");
  }

  void record(Map<String, LicensePool> pools, List<ActiveJob> active) {
    var taken = new HashMap<Tags, Integer>();
    for (ActiveJob job : active) {
      LicenseSeats seats = job.placement().terms().licenses();
      if (seats != null) {
        taken.merge(Tags.of("pool", seats.pool()), seats.seats(), Integer::sum);
      }
    }
    var left = new HashMap<Tags, Integer>();
    pools.forEach(
        (name, pool) -> {
          Tags tags = Tags.of("pool", name);
          taken.putIfAbsent(tags, 0);
          left(pool, taken.getOrDefault(tags, 0)).ifPresent(seats -> left.put(tags, seats));
        });
    held.set(taken);
    free.set(left);
  }

  private static Optional<Integer> left(LicensePool pool, int taken) {
    return pool.problem() != null
        ? Optional.of(0)
        : Stream.concat(
                Stream.ofNullable(pool.total()).map(total -> Math.max(0, total - taken)),
                Stream.ofNullable(pool.reading()).map(LicensePool.Reading::free))
            .min(Integer::compare);
  }
}
