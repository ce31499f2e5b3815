package io.nightgrid.core.model;

import java.util.Map;
import java.util.Set;
import org.jspecify.annotations.Nullable;

/**
 * What each host of a job must be, whatever room it has. Names match in any letter case.
 *
 * @param os null for any
 * @param machineType set once the job is pinned to a type
 * @param noContainers a clause that says why the job can't use real kubelets; null if it can
 */
public record Needs(
    long swapBytes,
    @Nullable String os,
    Set<String> software,
    double minCpuFactor,
    Map<String, String> nodeSelector,
    @Nullable String machineType,
    @Nullable String noContainers) {
  public static final Needs NONE = new Needs(0, null, Set.of(), 0, Map.of(), null);

  public Needs {
    software = Set.copyOf(software);
    nodeSelector = Map.copyOf(nodeSelector);
  }

  /** Makes the needs that a job's spec states. */
  public Needs(
      long swapBytes,
      @Nullable String os,
      Set<String> software,
      double minCpuFactor,
      Map<String, String> nodeSelector,
      @Nullable String machineType) {
    this(swapBytes, os, software, minCpuFactor, nodeSelector, machineType, null);
  }

  public boolean metBy(Host host) {
    Host.Machine machine = host.machine();
    Host.Traits traits = machine.traits();
    return traits.swapBytes() >= swapBytes
        && machine.cpuFactor() >= minCpuFactor
        && (noContainers == null || !machine.runsContainers())
        && (os == null || os.equalsIgnoreCase(traits.os()))
        && (machineType == null || machineType.equals(machine.type()))
        && (software.isEmpty() || software.stream().allMatch(traits::has))
        && host.labels().entrySet().containsAll(nodeSelector.entrySet());
  }

  Needs pinnedTo(String type) {
    return new Needs(swapBytes, os, software, minCpuFactor, nodeSelector, type, noContainers);
  }

  Needs outsideContainers(String why) {
    return new Needs(swapBytes, os, software, minCpuFactor, nodeSelector, machineType, why);
  }
}
