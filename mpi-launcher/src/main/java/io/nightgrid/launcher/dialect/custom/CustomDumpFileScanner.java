package io.nightgrid.launcher.dialect.custom;

import static java.util.stream.Collectors.groupingBy;

import io.nightgrid.launcher.dialect.RankDumpFile;
import java.io.IOException;
import java.math.BigDecimal;
import java.nio.file.FileVisitResult;
import java.nio.file.Files;
import java.nio.file.Path;
import java.nio.file.SimpleFileVisitor;
import java.nio.file.attribute.BasicFileAttributes;
import java.time.Instant;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.OptionalInt;
import java.util.Set;
import java.util.TreeMap;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import org.jspecify.annotations.Nullable;

/**
 * The files on one host that make a Custom dialect's checkpoints. Those of one step or time are a
 * set, which is named by that number. A solver that keeps one checkpoint has one set, with no name.
 */
final class CustomDumpFileScanner {
  static final Comparator<String> SET_ORDER =
      Comparator.comparing(set -> set.isEmpty() ? BigDecimal.ZERO : new BigDecimal(set));

  private static final Pattern NUMBER =
      Pattern.compile("-?(\\d+\\.?\\d*|\\.\\d+)([eE][-+]?\\d{1,3})?");

  /** The newest set may be half written, and ranks may be one set apart. */
  private static final int SETS_LISTED = 3;

  private final Path workDir;
  private final @Nullable Pattern files;
  private final @Nullable Pattern rankFiles;
  private final int firstRank;
  private Set<Entry> baseline = Set.of();

  /** Files with no rank in their path count as those of {@code firstRank}. */
  CustomDumpFileScanner(
      Path workDir, @Nullable Pattern files, @Nullable Pattern rankFiles, int firstRank) {
    this.workDir = workDir;
    this.files = files;
    this.rankFiles = rankFiles;
    this.firstRank = firstRank;
  }

  Optional<String> setOf(String path) {
    Matcher match = files == null ? null : files.matcher(path);
    if (match == null || !match.matches()) {
      return Optional.empty();
    }
    return match.groupCount() == 0
        ? Optional.of("")
        : Optional.ofNullable(match.group(1)).filter(NUMBER.asMatchPredicate());
  }

  boolean isLaterThan(String set, String path) {
    return setOf(path).filter(own -> SET_ORDER.compare(own, set) > 0).isPresent();
  }

  OptionalInt rankOf(String path) {
    Matcher match = rankFiles == null ? null : rankFiles.matcher(path);
    String rank =
        match != null && match.matches() && match.groupCount() > 0 ? match.group(1) : null;
    return rank != null && rank.matches("\\d{1,6}")
        ? OptionalInt.of(Integer.parseInt(rank))
        : OptionalInt.empty();
  }

  /** From now on, a set counts only once the solver has written to it. */
  synchronized void ignorePresent() throws IOException {
    baseline = Set.copyOf(entries());
  }

  /** Sums up each rank's part of the newest sets that the solver has written. */
  List<RankDumpFile> listNewestSets(Set<Path> open) throws IOException {
    return listNewestSets(entries(), open);
  }

  /** Sums up each rank's part of one set, as {@link #listNewestSets} does if none of it is open. */
  List<RankDumpFile> partsOf(String set) throws IOException {
    return listNewestSets(
        entries().stream().filter(entry -> entry.set().equals(set)).toList(), Set.of());
  }

  private synchronized List<RankDumpFile> listNewestSets(List<Entry> entries, Set<Path> open)
      throws IOException {
    Path real = workDir.toRealPath();
    var sets = new TreeMap<String, List<Entry>>(SET_ORDER.reversed());
    sets.putAll(entries.stream().collect(groupingBy(Entry::set)));
    return sets.values().stream()
        .filter(set -> !baseline.containsAll(set))
        .limit(SETS_LISTED)
        .flatMap(set -> byRank(set).entrySet().stream())
        .filter(part -> !baseline.containsAll(part.getValue()))
        .map(part -> sum(part.getKey(), part.getValue(), real, open))
        .toList();
  }

  private Map<Integer, List<Entry>> byRank(List<Entry> set) {
    return new TreeMap<>(
        set.stream().collect(groupingBy(entry -> rankOf(entry.path()).orElse(firstRank))));
  }

  private static RankDumpFile sum(int rank, List<Entry> part, Path real, Set<Path> open) {
    return new RankDumpFile(
        part.get(0).set(),
        rank,
        // An empty file that is added must change the sum too.
        part.stream().mapToLong(entry -> entry.size() + 1).sum(),
        part.stream().map(Entry::modified).max(Comparator.naturalOrder()).orElseThrow(),
        part.stream().anyMatch(entry -> open.contains(real.resolve(entry.path()))));
  }

  /** Removes the sets after this one, with their folders, so that no solver resumes from them. */
  void removeLaterThan(String set) throws IOException {
    List<Path> all;
    try (var walk = Files.walk(workDir)) {
      all = walk.sorted(Comparator.reverseOrder()).toList();
    }
    for (Path path : all) {
      String name = workDir.relativize(path) + (Files.isDirectory(path) ? "/" : "");
      if (isLaterThan(set, name)) {
        Files.delete(path);
      }
    }
  }

  private List<Entry> entries() throws IOException {
    var entries = new ArrayList<Entry>();
    Files.walkFileTree(
        workDir,
        new SimpleFileVisitor<>() {
          @Override
          public FileVisitResult visitFile(Path file, BasicFileAttributes attributes) {
            String path = workDir.relativize(file).toString();
            Instant modified = attributes.lastModifiedTime().toInstant();
            setOf(path)
                .ifPresent(set -> entries.add(new Entry(path, set, attributes.size(), modified)));
            return FileVisitResult.CONTINUE;
          }

          /** The solver removes files as it runs. */
          @Override
          public FileVisitResult visitFileFailed(Path file, IOException e) {
            return FileVisitResult.CONTINUE;
          }
        });
    return entries;
  }

  private record Entry(String path, String set, long size, Instant modified) {}
}
