package io.nightgrid.scheduler.model.site;

/** Amounts of cores, memory and scratch space on one host. */
public record HostResources(int cores, long memoryBytes, long scratchBytes) {
  public static final HostResources NONE = new HostResources(0, 0, 0);

  public HostResources plus(HostResources other) {
    return new HostResources(
        cores + other.cores, memoryBytes + other.memoryBytes, scratchBytes + other.scratchBytes);
  }

  /** Returns the difference, with no amount below zero. */
  public HostResources minus(HostResources other) {
    return new HostResources(
        Math.max(0, cores - other.cores),
        Math.max(0, memoryBytes - other.memoryBytes),
        Math.max(0, scratchBytes - other.scratchBytes));
  }
}
