package io.nightgrid.operator.metrics;

import io.micrometer.core.instrument.MeterRegistry;
import io.micrometer.core.instrument.MultiGauge;
import io.micrometer.core.instrument.Tags;
import io.nightgrid.scheduler.model.site.ApiValueFormat;
import java.util.Arrays;
import java.util.HashMap;
import java.util.Map;
import java.util.stream.Stream;

/** A family of gauges whose series come and go with what they count. It begins with none. */
final class GaugeFamily {
  private final MultiGauge family;
  private volatile Map<Tags, Number> values = Map.of();

  GaugeFamily(MeterRegistry registry, String name, String description) {
    family = MultiGauge.builder(name).description(description).register(registry);
  }

  /** Series that stay are not registered again, so a scrape never misses them. */
  void set(Map<Tags, ? extends Number> newValues) {
    values = Map.copyOf(newValues);
    family.register(
        newValues.keySet().stream()
            .map(tags -> MultiGauge.Row.of(tags, () -> values.getOrDefault(tags, 0)))
            .toList());
  }

  void set(Number value) {
    set(Map.of(Tags.empty(), value));
  }

  /** Sets the given series, and no others, to the number of times that each occurs. */
  void count(Stream<Tags> series, Stream<Tags> occurrences) {
    var counts = new HashMap<Tags, Integer>();
    series.forEach(tags -> counts.put(tags, 0));
    occurrences.forEach(tags -> counts.computeIfPresent(tags, (same, count) -> count + 1));
    set(counts);
  }

  /** Returns the tags once with each constant. */
  static Stream<Tags> each(Tags common, String tag, Enum<?>[] constants) {
    return Arrays.stream(constants).map(constant -> common.and(tag, ApiValueFormat.of(constant)));
  }
}
