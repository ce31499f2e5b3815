package io.nightgrid.launcher.dialect;

import java.time.Instant;

/**
 * One rank's part of a dump, at one moment.
 *
 * @param set the name that the files of one dump share
 * @param modified by the clock of the rank's host
 * @param open whether a process has it open
 */
public record RankDumpFile(String set, int rank, long size, Instant modified, boolean open) {
  public boolean isSameAs(RankDumpFile other) {
    return set.equals(other.set)
        && rank == other.rank
        && size == other.size
        && modified.equals(other.modified);
  }

  public RankDumpFile asOpen() {
    return new RankDumpFile(set, rank, size, modified, true);
  }
}
