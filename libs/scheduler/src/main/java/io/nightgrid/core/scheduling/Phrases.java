package io.nightgrid.core.scheduling;

import io.nightgrid.core.model.Demand;
import io.nightgrid.core.model.Needs;
import java.util.ArrayList;
import java.util.List;
import java.util.TreeMap;
import java.util.TreeSet;

/** Puts demands into words for a job's status. */
final class Phrases {
  private Phrases() {}

  /** Returns such as "12 ranks on one machine type, with 2Gi of memory per rank". */
  static String of(Demand demand) {
    Needs needs = demand.needs();
    var with = new ArrayList<String>();
    if (demand.ranksPerHost() > 0) {
      with.add(demand.ranksPerHost() + " on each host");
    }
    size(demand.memoryPerRankBytes(), "memory per rank", with);
    size(demand.scratchBytes(), "scratch", with);
    size(needs.swapBytes(), "swap", with);
    if (needs.os() != null) {
      with.add("OS " + needs.os());
    }
    new TreeSet<>(needs.software()).forEach(name -> with.add("software " + name));
    if (needs.minCpuFactor() > 0) {
      with.add("a CPU factor of " + needs.minCpuFactor() + " or more");
    }
    new TreeMap<>(needs.nodeSelector())
        .forEach((key, value) -> with.add("label " + key + "=" + value));
    return demand.ranks()
        + (demand.ranks() == 1 ? " rank on " : " ranks on ")
        + (needs.machineType() == null
            ? "one machine type"
            : "machine type " + needs.machineType() + ", to which its Solver pins it")
        + (with.isEmpty() ? "" : ", with " + String.join(", ", with))
        + (needs.noContainers() == null
            ? ""
            : ", and not in containers, since " + needs.noContainers());
  }

  private static void size(long bytes, String what, List<String> phrases) {
    if (bytes > 0) {
      phrases.add(size(bytes) + " of " + what);
    }
  }

  /** Rounds up to whole mebibytes. */
  static String size(long bytes) {
    long mebibytes = Math.floorDiv(bytes - 1, 1 << 20) + 1;
    return mebibytes % 1024 == 0 ? mebibytes / 1024 + "Gi" : mebibytes + "Mi";
  }
}
