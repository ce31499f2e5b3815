package io.nightgrid.launcher.dialect;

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
record DumpSets(int ranks, List<DumpFile> files) {
  /** Returns rank 0's file of each set that every rank has begun, newest first. */
  List<DumpFile> complete() {
    return files.stream()
        .filter(file -> file.rank() == 0 && isComplete(file.set()))
        .sorted(Comparator.comparing(DumpFile::modified).thenComparing(DumpFile::set).reversed())
        .toList();
  }

  private boolean isComplete(String set) {
    return coverAllRanks(of(set).filter(file -> file.size() > 0));
  }

  /** Says whether the set was complete then, and has not changed since. */
  boolean keeps(String set, DumpSets earlier) {
    return coverAllRanks(of(set).filter(earlier::has));
  }

  /** Says whether every rank has since written to another set, and so was not writing this one. */
  boolean movedOnFrom(String set, DumpSets earlier) {
    return coverAllRanks(
        files.stream().filter(file -> !file.set().equals(set) && !earlier.has(file)));
  }

  boolean isClosed(String set) {
    return of(set).noneMatch(DumpFile::open);
  }

  private boolean has(DumpFile file) {
    return files.stream().anyMatch(file::isSameAs);
  }

  private Stream<DumpFile> of(String set) {
    return files.stream().filter(file -> file.set().equals(set));
  }

  private boolean coverAllRanks(Stream<DumpFile> some) {
    return some.map(DumpFile::rank).filter(rank -> rank < ranks).distinct().count() == ranks;
  }
}
