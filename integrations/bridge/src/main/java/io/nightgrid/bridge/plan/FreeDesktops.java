package io.nightgrid.bridge.plan;

import io.nightgrid.protocol.order.DesktopSharing;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.List;
import java.util.Optional;

/**
 * The desktops on which a gang could start now. It is an estimate: the operator places the gang,
 * and a job that it doesn't start soon is handed back.
 *
 * @param groups the desktops of each pool and machine type
 * @param isLending whether any pool lends for a useful time yet, whether or not it has room
 */
public record FreeDesktops(List<Group> groups, boolean isLending) {
  /** One desktop. Each free core comes with its part of the memory. */
  public record Desktop(int cores, long memoryBytes, int freeCores) {
    public boolean isEmpty() {
      return freeCores == cores;
    }

    /** Returns what is left beside some ranks of a job that has {@code jobRanks} in all. */
    public Desktop holding(int ranks, int jobRanks, long memoryPerRank) {
      long perCore = Math.max(1, memoryBytes / cores);
      long booked = DesktopSharing.bookedMemory(memoryPerRank * ranks, ranks, perCore);
      long held = isSharedBy(jobRanks, memoryPerRank) ? -Math.floorDiv(-booked, perCore) : cores;
      return new Desktop(cores, memoryBytes, (int) Math.max(0, freeCores - held));
    }

    int ranksThatFit(int jobRanks, long memoryPerRank) {
      if (!isEmpty() && !isSharedBy(jobRanks, memoryPerRank)) {
        return 0;
      }
      long memory =
          isEmpty() ? memoryBytes : DesktopSharing.usableMemory(memoryBytes / cores * freeCores);
      return memoryPerRank == 0 ? freeCores : (int) Math.min(freeCores, memory / memoryPerRank);
    }

    private boolean isSharedBy(int jobRanks, long memoryPerRank) {
      return cores <= DesktopSharing.largestSharedDesktop(jobRanks, memoryPerRank);
    }
  }

  /**
   * Desktops on which one gang may run together.
   *
   * @param poolRoom how many more empty desktops their pool may lend
   */
  public record Group(String pool, List<Desktop> desktops, int poolRoom) {}

  /** Returns what is left once a gang has cores of one group; empty if it fits none. */
  public Optional<FreeDesktops> without(int ranks, long memoryPerRank) {
    return groups.stream()
        .flatMap(group -> place(group, ranks, memoryPerRank).map(g -> replace(group, g)).stream())
        .findFirst();
  }

  private static Optional<Group> place(Group group, int ranks, long memoryPerRank) {
    var desktops = new ArrayList<>(group.desktops());
    desktops.sort(Comparator.comparingInt(Desktop::freeCores).reversed());
    int missing = ranks;
    int room = group.poolRoom();
    for (int index = 0; index < desktops.size() && missing > 0; index++) {
      Desktop desktop = desktops.get(index);
      int here = Math.min(missing, desktop.ranksThatFit(ranks, memoryPerRank));
      if (here > 0 && (room > 0 || !desktop.isEmpty())) {
        room -= desktop.isEmpty() ? 1 : 0;
        missing -= here;
        desktops.set(index, desktop.holding(here, ranks, memoryPerRank));
      }
    }
    return missing > 0 ? Optional.empty() : Optional.of(new Group(group.pool(), desktops, room));
  }

  private FreeDesktops replace(Group before, Group after) {
    var left = new ArrayList<>(groups);
    left.set(groups.indexOf(before), after);
    left.replaceAll(
        group ->
            group.pool().equals(after.pool())
                ? new Group(group.pool(), group.desktops(), after.poolRoom())
                : group);
    return new FreeDesktops(left, isLending);
  }
}
