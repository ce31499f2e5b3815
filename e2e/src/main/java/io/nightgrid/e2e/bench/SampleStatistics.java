package io.nightgrid.e2e.bench;

import java.util.List;
import java.util.function.ToDoubleFunction;

/** Sums up repeated measurements. */
public final class SampleStatistics {
  private SampleStatistics() {}

  public static <T> double median(List<T> samples, ToDoubleFunction<T> figure) {
    double[] sorted = samples.stream().mapToDouble(figure).sorted().toArray();
    return (sorted[(sorted.length - 1) / 2] + sorted[sorted.length / 2]) / 2;
  }
}
