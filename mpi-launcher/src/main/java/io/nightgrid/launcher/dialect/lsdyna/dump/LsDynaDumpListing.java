package io.nightgrid.launcher.dialect.lsdyna.dump;

import io.nightgrid.launcher.dialect.RankDumpFile;
import java.util.Comparator;
import java.util.List;
import java.util.stream.Stream;

/**
 * The dump files of all ranks at one moment, and what two such moments prove.
 *
 * <p>A set carries no mark that it is complete, and a slow rank's file may still hold an earlier
 * cycle. But every time step needs all ranks. So if the whole gang has been seen outside a set's
 * writing at some instant, and no file of the set changed around that instant, the set is whole and
 * of one cycle. No clocks are compared, and no rank is too slow.
 */
record LsDynaDumpListing(int ranks, List<RankDumpFile> files) {
  /** Returns rank 0's file of each set that every rank has begun, newest first. */
  List<RankDumpFile> setsBegunByAllRanks() {
    var oldestFirst = Comparator.comparing(RankDumpFile::modified).thenComparing(RankDumpFile::set);
    return files.stream()
        .filter(file -> file.rank() == 0 && isBegunByAllRanks(file.set()))
        .sorted(oldestFirst.reversed())
        .toList();
  }

  private boolean isBegunByAllRanks(String set) {
    return coverAllRanks(of(set).filter(file -> file.size() > 0));
  }

  /** Says whether every rank's file of the set is as it was in the earlier listing. */
  boolean isUnchangedSince(String set, LsDynaDumpListing earlier) {
    return coverAllRanks(of(set).filter(earlier::has));
  }

  /** Says whether every rank has since written to another set, and so was not writing this one. */
  boolean movedOnFrom(String set, LsDynaDumpListing earlier) {
    return coverAllRanks(
        files.stream().filter(file -> !file.set().equals(set) && !earlier.has(file)));
  }

  boolean isClosed(String set) {
    return of(set).noneMatch(RankDumpFile::open);
  }

  private boolean has(RankDumpFile file) {
    return files.stream().anyMatch(file::isSameAs);
  }

  private Stream<RankDumpFile> of(String set) {
    return files.stream().filter(file -> file.set().equals(set));
  }

  private boolean coverAllRanks(Stream<RankDumpFile> some) {
    return some.map(RankDumpFile::rank).filter(rank -> rank < ranks).distinct().count() == ranks;
  }
}
