package io.nightgrid.core.model;

/** What a host has, or what is taken from it. */
public record Resources(int cores, long memoryBytes, long scratchBytes) {
  public static final Resources NONE = new Resources(0, 0, 0);

  public Resources plus(Resources other) {
    return new Resources(
        cores + other.cores, memoryBytes + other.memoryBytes, scratchBytes + other.scratchBytes);
  }

  /** Returns what is left, which is never less than nothing. */
  public Resources minus(Resources other) {
    return new Resources(
        Math.max(0, cores - other.cores),
        Math.max(0, memoryBytes - other.memoryBytes),
        Math.max(0, scratchBytes - other.scratchBytes));
  }
}
