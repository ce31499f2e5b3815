package io.nightgrid.operator.metrics;

import io.micrometer.core.instrument.Gauge;
import io.micrometer.core.instrument.MeterRegistry;
import io.micrometer.core.instrument.Tags;
import io.nightgrid.core.model.ActiveJob;
import io.nightgrid.core.model.Licenses;
import io.nightgrid.core.model.Slot;
import io.nightgrid.core.model.Terms;
import java.util.List;
import java.util.Objects;
import java.util.stream.Collectors;

/** Publishes what running jobs hold of the store and of the licence pools. */
final class StoreMetrics {
  private final Gauges seats;
  private volatile List<Slot> slots = List.of();

  StoreMetrics(MeterRegistry registry) {
    seats =
        new Gauges(registry, "nightgrid.license.seats", "Licence seats that jobs hold, by pool");
    Gauge.builder(
            "nightgrid.checkpoint.stretch",
            () -> slots.stream().mapToDouble(Slot::stretch).max().orElse(1))
        .description("The most by which a job's checkpoint interval is stretched")
        .register(registry);
    Gauge.builder(
            "nightgrid.store.writers.booked", () -> slots.stream().mapToDouble(Slot::load).sum())
        .description("The mean number of writers that running jobs' slots add up to")
        .register(registry);
  }

  void record(List<ActiveJob> active) {
    List<Terms> terms = active.stream().map(job -> job.placement().terms()).toList();
    slots = terms.stream().map(Terms::slot).filter(Objects::nonNull).toList();
    seats.set(
        terms.stream()
            .map(Terms::licenses)
            .filter(Objects::nonNull)
            .collect(
                Collectors.groupingBy(
                    held -> Tags.of("pool", held.pool()),
                    Collectors.summingLong(Licenses::seats))));
  }
}
