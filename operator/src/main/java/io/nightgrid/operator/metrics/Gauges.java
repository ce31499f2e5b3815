package io.nightgrid.operator.metrics;

import io.micrometer.core.instrument.MeterRegistry;
import io.micrometer.core.instrument.MultiGauge;
import io.micrometer.core.instrument.Tags;
import java.util.Map;

/** A family of gauges whose series come and go with what they count. */
final class Gauges {
  private final MultiGauge family;
  private volatile Map<Tags, Long> values = Map.of();

  Gauges(MeterRegistry registry, String name, String description) {
    family = MultiGauge.builder(name).description(description).register(registry);
  }

  /** Series that stay are not registered again, so a scrape never misses them. */
  void set(Map<Tags, Long> newValues) {
    values = Map.copyOf(newValues);
    family.register(
        newValues.keySet().stream()
            .map(tags -> MultiGauge.Row.of(tags, () -> values.getOrDefault(tags, 0L)))
            .toList());
  }
}
