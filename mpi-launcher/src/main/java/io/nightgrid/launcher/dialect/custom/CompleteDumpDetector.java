package io.nightgrid.launcher.dialect.custom;

import static java.util.stream.Collectors.groupingBy;
import static java.util.stream.Collectors.toSet;

import io.nightgrid.launcher.dialect.RankDumpFile;
import java.util.List;
import java.util.Map;
import java.util.NavigableMap;
import java.util.Optional;
import java.util.OptionalDouble;
import java.util.Set;
import java.util.TreeMap;

/**
 * Tells which of a running solver's sets of files are whole. A set is whole once the solver has
 * moved on: every rank has begun a later set, or the files have stayed as they are while the
 * progress rose twice. One rise proves nothing, as the first rank may report it while another is
 * still writing.
 */
final class CompleteDumpDetector {
  private static final int RISES = 2;

  private List<RankDumpFile> watched = List.of();
  private OptionalDouble progress = OptionalDouble.empty();
  private int rises;

  /** Groups a listing into its sets, oldest first. */
  static NavigableMap<String, List<RankDumpFile>> sets(List<RankDumpFile> listing) {
    var sets = new TreeMap<String, List<RankDumpFile>>(CustomDumpFileScanner.SET_ORDER);
    sets.putAll(listing.stream().collect(groupingBy(RankDumpFile::set)));
    return sets;
  }

  /** Returns the newest whole set. The progress must be measured just before the listing. */
  Optional<List<RankDumpFile>> newestComplete(
      List<RankDumpFile> listing, OptionalDouble percentDone) {
    NavigableMap<String, List<RankDumpFile>> sets = sets(listing);
    if (sets.isEmpty()) {
      return Optional.empty();
    }
    Set<Integer> writers = ranks(listing);
    watch(sets.lastEntry().getValue(), percentDone);
    boolean movedOn = rises >= RISES;
    for (Map.Entry<String, List<RankDumpFile>> set : sets.descendingMap().entrySet()) {
      List<RankDumpFile> parts = set.getValue();
      boolean onEveryRank = ranks(parts).equals(writers);
      if (movedOn && onEveryRank && parts.stream().noneMatch(RankDumpFile::open)) {
        return Optional.of(parts);
      }
      movedOn |= onEveryRank;
    }
    return Optional.empty();
  }

  private void watch(List<RankDumpFile> newest, OptionalDouble percentDone) {
    if (!newest.equals(watched)) {
      watched = newest;
      progress = OptionalDouble.empty();
      rises = 0;
    } else if (percentDone.isPresent()) {
      if (progress.isPresent() && percentDone.getAsDouble() > progress.getAsDouble()) {
        rises++;
      }
      progress = percentDone;
    }
  }

  private static Set<Integer> ranks(List<RankDumpFile> parts) {
    return parts.stream().map(RankDumpFile::rank).collect(toSet());
  }
}
