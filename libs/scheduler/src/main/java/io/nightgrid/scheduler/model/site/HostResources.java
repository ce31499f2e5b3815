package io.nightgrid.scheduler.model.site;

/** What a host has, or what is taken from it. */
public record HostResources(int cores, long memoryBytes, long scratchBytes) {
  public static final HostResources NONE = new HostResources(0, 0, 0);

  public HostResources plus(HostResources other) {
    return new HostResources(
        cores + other.cores, memoryBytes + other.memoryBytes, scratchBytes + other.scratchBytes);
  }

  /** Returns what is left, which is never less than nothing. */
  public HostResources minus(HostResources other) {
    return new HostResources(
        Math.max(0, cores - other.cores),
        Math.max(0, memoryBytes - other.memoryBytes),
        Math.max(0, scratchBytes - other.scratchBytes));
  }
}
