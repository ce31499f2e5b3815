package io.nightgrid.launcher.dialect;

import java.util.Comparator;
import java.util.List;
import java.util.Optional;

/**
 * What is known of a solver that has ended.
 *
 * @param status of {@code mpirun}, or of the only rank
 * @param ranks how many were started
 * @param recorded the ranks that ended by themselves; one that MPI tore down is missing
 * @param tail the last lines of output
 */
public record Exit(int status, int ranks, List<Rank> recorded, String tail) {
  public Exit {
    recorded = List.copyOf(recorded);
  }

  /** Says whether every rank returned 0. {@code mpirun} can return 0 though ranks were lost. */
  public boolean isClean() {
    return status == 0 && recorded.size() == ranks && failure().isEmpty();
  }

  /** Returns the rank to blame. One that was told to end is blamed only if there is no other. */
  public Optional<Rank> failure() {
    return recorded.stream()
        .filter(rank -> rank.status() != 0)
        .min(Comparator.comparing(Rank::wasTerminated).thenComparing(Rank::number));
  }

  /** How one rank ended. As in a shell, the status after a signal is 128 plus its number. */
  public record Rank(int number, String node, int status) {
    private static final int SIGKILL = 128 + 9;
    private static final int SIGTERM = 128 + 15;

    boolean wasKilled() {
      return status == SIGKILL;
    }

    boolean wasTerminated() {
      return status == SIGTERM;
    }
  }
}
