package io.nightgrid.scheduler.placement;

import io.nightgrid.scheduler.model.job.HostRequirements;
import io.nightgrid.scheduler.model.job.JobResourceRequest;
import java.util.ArrayList;
import java.util.List;
import java.util.TreeMap;
import java.util.TreeSet;

/** Describes a resource request for a job's status message. */
public final class ResourceRequestFormatter {
  private ResourceRequestFormatter() {}

  /** Returns text such as "12 ranks on one machine type, with 2Gi of memory per rank". */
  static String of(JobResourceRequest request) {
    HostRequirements requirements = request.requirements();
    var with = new ArrayList<String>();
    if (request.ranksPerHost() > 0) {
      with.add(request.ranksPerHost() + " on each host");
    }
    if (request.ranksPerTask() > 1) {
      with.add(request.ranksPerTask() + " cores for each task");
    }
    size(request.memoryPerRankBytes(), "memory per rank", with);
    size(request.scratchBytes(), "scratch", with);
    size(requirements.swapBytes(), "swap", with);
    if (requirements.os() != null) {
      with.add("OS " + requirements.os());
    }
    new TreeSet<>(requirements.software()).forEach(name -> with.add("software " + name));
    if (requirements.minCpuFactor() > 0) {
      with.add("a CPU factor of " + requirements.minCpuFactor() + " or more");
    }
    new TreeMap<>(requirements.nodeSelector())
        .forEach((key, value) -> with.add("label " + key + "=" + value));
    return request.ranks()
        + (request.ranks() == 1 ? " rank on " : " ranks on ")
        + (requirements.machineType() == null
            ? "one machine type"
            : "machine type " + requirements.machineType() + ", to which its Solver pins it")
        + (with.isEmpty() ? "" : ", with " + String.join(", ", with))
        + (requirements.whyNoContainers() == null
            ? ""
            : ", and not in containers, since " + requirements.whyNoContainers());
  }

  private static void size(long bytes, String what, List<String> phrases) {
    if (bytes > 0) {
      phrases.add(size(bytes) + " of " + what);
    }
  }

  /** Rounds up to whole mebibytes. */
  public static String size(long bytes) {
    long mebibytes = Math.floorDiv(bytes - 1, 1 << 20) + 1;
    return mebibytes % 1024 == 0 ? mebibytes / 1024 + "Gi" : mebibytes + "Mi";
  }
}
