package io.nightgrid.core.model;

import java.util.Set;

/**
 * All that placing knows of a job. Jobs with equal demands fit the same hosts.
 *
 * @param memoryPerRankBytes 0 where the job doesn't say
 * @param scratchBytes needed on each host; 0 where the job doesn't say
 * @param roles the kinds of host that the job accepts
 * @param ranksPerHost what each host must have room for, and the most that it gets; 0 for any
 */
public record Demand(
    int ranks,
    long memoryPerRankBytes,
    long scratchBytes,
    Set<Host.Role> roles,
    Needs needs,
    int ranksPerHost) {
  public Demand {
    roles = Set.copyOf(roles);
  }

  /** Makes a demand whose ranks may be spread in any way. */
  public Demand(
      int ranks, long memoryPerRankBytes, long scratchBytes, Set<Host.Role> roles, Needs needs) {
    this(ranks, memoryPerRankBytes, scratchBytes, roles, needs, 0);
  }

  /** Returns the demand of one of its ranks. */
  public Demand oneRank() {
    return new Demand(1, memoryPerRankBytes, scratchBytes, roles, needs, ranksPerHost);
  }

  public Demand pinnedTo(String machineType) {
    return new Demand(
        ranks, memoryPerRankBytes, scratchBytes, roles, needs.pinnedTo(machineType), ranksPerHost);
  }

  Demand with(Needs other) {
    return new Demand(ranks, memoryPerRankBytes, scratchBytes, roles, other, ranksPerHost);
  }

  /** Returns how many ranks of this kind have room in {@code free}. */
  public int ranksIn(Resources free) {
    if (free.scratchBytes() < scratchBytes) {
      return 0;
    }
    int room =
        memoryPerRankBytes == 0
            ? free.cores()
            : (int) Math.min(free.cores(), free.memoryBytes() / memoryPerRankBytes);
    if (ranksPerHost == 0) {
      return room;
    }
    return room < ranksPerHost ? 0 : ranksPerHost;
  }

  /** Returns what that many ranks take from one host. */
  public Resources share(int ranksOnHost) {
    return new Resources(ranksOnHost, ranksOnHost * memoryPerRankBytes, scratchBytes);
  }
}
