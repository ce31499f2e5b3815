package io.nightgrid.e2e.bench;

import com.fasterxml.jackson.databind.ObjectMapper;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.function.ToDoubleFunction;

/** A benchmark's figures. Each is printed when it is known, and all together at the end. */
public final class BenchmarkResults {
  private final Map<String, Number> figures = new LinkedHashMap<>();

  public void add(String name, long figure) {
    put(name, figure);
  }

  public void add(String name, double figure) {
    put(name, Math.round(figure * 100) / 100.0);
  }

  public String json() {
    return new ObjectMapper().valueToTree(figures).toString();
  }

  public static <T> double median(List<T> samples, ToDoubleFunction<T> figure) {
    double[] sorted = samples.stream().mapToDouble(figure).sorted().toArray();
    return (sorted[(sorted.length - 1) / 2] + sorted[sorted.length / 2]) / 2;
  }

  private void put(String name, Number figure) {
    figures.put(name, figure);
    System.out.printf("%-28s %s%n", name, figure);
  }
}
