package io.nightgrid.launcher.dialect;

import java.time.Duration;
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
public record SolverExit(
    int status, int ranks, List<Rank> recorded, String tail, List<RankError> rankErrors) {
  public SolverExit {
    recorded = List.copyOf(recorded);
    rankErrors = List.copyOf(rankErrors);
  }

  /** Says whether every rank returned 0. {@code mpirun} can return 0 though ranks were lost. */
  public boolean isClean() {
    return status == 0 && recorded.size() == ranks && firstFailure().isEmpty();
  }

  /** Returns the first rank to fail. A rank that got SIGTERM counts only if no other has failed. */
  public Optional<Rank> firstFailure() {
    return recorded.stream()
        .filter(rank -> rank.status() != 0)
        .min(
            Comparator.comparing(Rank::wasTerminated)
                .thenComparing(Rank::ago, Comparator.reverseOrder())
                .thenComparing(Rank::number));
  }

  /**
   * Says whether SIGTERM ended a rank. One that signals its process group under MPI leaves no
   * record, and Open MPI then returns 143 and Hydra 15.
   */
  public boolean endedBySigterm() {
    return firstFailure()
        .map(Rank::wasTerminated)
        .orElse(recorded.size() < ranks && (status == Rank.SIGTERM || status == 15));
  }

  /** Returns a rank that a signal from outside ended, which is no fault of the input. */
  public Optional<Rank> killedRank() {
    Optional<Rank> killed = recorded.stream().filter(Rank::wasKilled).findFirst();
    return killed.or(() -> firstFailure().filter(Rank::wasTerminated));
  }

  /**
   * How one rank ended. As in a shell, the status after a signal is 128 plus its number.
   *
   * @param ago since it ended; hosts' clocks need not agree on this
   */
  public record Rank(int number, String node, int status, Duration ago) {
    private static final int SIGKILL = 128 + 9;
    private static final int SIGTERM = 128 + 15;

    public Rank asKilled() {
      return new Rank(number, node, SIGKILL, ago);
    }

    public boolean wasKilled() {
      return status == SIGKILL;
    }

    boolean wasTerminated() {
      return status == SIGTERM;
    }
  }
}
