package io.nightgrid.protocol.order;

/**
 * The rule by which the planner and the agent both know whether a job shares a desktop. A job that
 * shares gets its cores' part of the memory, or more if it has asked. A small job that states no
 * memory may need far more than that, so it has its desktops to itself.
 */
public final class DesktopSharing {
  /**
   * Jobs that share a desktop book twice the memory that they state. The owner's open programs may
   * hold half of it, and the agent would then refuse the pod that comes last.
   */
  private static final int MEMORY_FACTOR = 2;

  private DesktopSharing() {}

  /** Returns the memory that a job books with its cores on a desktop that it shares. */
  public static long bookedMemory(long statedBytes, int cores, long bytesPerCore) {
    return Math.max(MEMORY_FACTOR * statedBytes, cores * bytesPerCore);
  }

  /** Returns the most memory that a job may state for what others have left of a desktop. */
  public static long usableMemory(long freeBytes) {
    return freeBytes / MEMORY_FACTOR;
  }

  /** Returns the cores of the largest desktop that a job of that many ranks shares. */
  public static int largestSharedDesktop(int ranks, long memoryPerRankBytes) {
    return memoryPerRankBytes > 0 ? Integer.MAX_VALUE : 2 * ranks - 1;
  }
}
