package io.nightgrid.core.model;

import io.nightgrid.policy.Criteria;
import java.util.Comparator;
import java.util.List;
import java.util.Map;
import java.util.stream.Stream;

/**
 * Desktops that are lent under one set of rules.
 *
 * @param selector labels that a desktop must all have
 * @param size the most desktops that are open at once
 */
public record Pool(
    String name,
    String window,
    Map<String, String> selector,
    Criteria criteria,
    List<Rank> rankBy,
    int size) {
  public static final int UNLIMITED = Integer.MAX_VALUE;

  public Pool {
    selector = Map.copyOf(selector);
    rankBy = List.copyOf(rankBy);
  }

  public boolean selects(Host host) {
    return host.labels().entrySet().containsAll(selector.entrySet());
  }

  /** Returns the order of desktops, best first. Names settle ties. */
  public Comparator<Host> ranking() {
    return Stream.concat(
            rankBy.stream().map(Rank::order), Stream.of(Comparator.comparing(Host::name)))
        .reduce(Comparator::thenComparing)
        .orElseThrow();
  }

  /** A figure of which more makes a desktop better. */
  public enum Rank {
    CPU_FACTOR,
    CORES,
    MEMORY;

    Comparator<Host> order() {
      return Comparator.comparingDouble(host -> -of(host.machine()));
    }

    private double of(Host.Machine machine) {
      return switch (this) {
        case CPU_FACTOR -> machine.cpuFactor();
        case CORES -> machine.allocatable().cores();
        case MEMORY -> (double) machine.allocatable().memoryBytes();
      };
    }
  }
}
