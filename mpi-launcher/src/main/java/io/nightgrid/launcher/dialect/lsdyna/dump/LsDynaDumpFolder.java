package io.nightgrid.launcher.dialect.lsdyna.dump;

import io.nightgrid.launcher.dialect.RankDumpFile;
import io.nightgrid.launcher.dialect.lsdyna.run.LsDynaFileNames;
import io.nightgrid.launcher.dialect.lsdyna.run.LsDynaJobContext;
import io.nightgrid.launcher.dialect.lsdyna.run.LsDynaProcessControl;
import java.io.File;
import java.io.IOException;
import java.nio.file.Files;
import java.time.Instant;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.List;
import java.util.Locale;
import java.util.Optional;
import java.util.Set;
import java.util.stream.Stream;

/** The dump files in one host's working directory. */
final class LsDynaDumpFolder {
  private final LsDynaJobContext job;
  private final LsDynaFileNames names;
  private List<RankDumpFile> initial = List.of();
  private List<RankDumpFile> lastListed = List.of();
  private volatile String lastFullDump = "";

  LsDynaDumpFolder(LsDynaJobContext job, LsDynaFileNames names) {
    this.job = job;
    this.names = names;
  }

  /** The files that the solver starts from are no new dump until it rewrites them. */
  synchronized void recordInitialFiles() throws IOException {
    initial = list();
  }

  synchronized List<RankDumpFile> listNewFiles() throws IOException {
    List<RankDumpFile> files = list().stream().filter(file -> !isInitial(file)).toList();
    // A dump may be awaited for minutes, and finding the open files reads all of /proc.
    Set<String> open = files.isEmpty() ? Set.of() : new LsDynaProcessControl(job).openFiles();
    lastListed =
        files.stream().map(file -> open.contains(nameOf(file)) ? file.asOpen() : file).toList();
    return lastListed;
  }

  /** Says whether the set is as last listed. If so, deletes the dumps that came before it. */
  synchronized boolean claim(String set) throws IOException {
    List<RankDumpFile> now = list();
    List<RankDumpFile> claimed =
        lastListed.stream().filter(file -> file.set().equals(set)).toList();
    if (claimed.isEmpty()
        || !claimed.stream().allMatch(file -> now.stream().anyMatch(file::isSameAs))) {
      return false;
    }
    for (RankDumpFile file : now) {
      if (!file.set().equals(set) && (isInitial(file) || precedes(file, claimed))) {
        delete(file);
      }
    }
    // The solver may have finished since the listing, and its last full dump is then a result.
    for (String name : fullDumpsNewestFirst().skip(1).toList()) {
      Files.deleteIfExists(job.workDir().resolve(name));
    }
    return true;
  }

  void deleteSet(String set) throws IOException {
    for (RankDumpFile file : filesOf(set)) {
      delete(file);
    }
  }

  private void delete(RankDumpFile file) throws IOException {
    Files.deleteIfExists(job.workDir().resolve(nameOf(file)));
  }

  private static String nameOf(RankDumpFile file) {
    return String.format(Locale.ROOT, "%s.%04d", file.set(), file.rank());
  }

  /** Once the solver has finished: makes its last full dump, for a full-deck restart, a result. */
  void keepLastFullDump() throws IOException {
    lastFullDump = fullDumpsNewestFirst().findFirst().orElse("");
  }

  private Stream<String> fullDumpsNewestFirst() throws IOException {
    var oldestFirst = Comparator.comparing(this::modified).thenComparing(Comparator.naturalOrder());
    return job.files().stream().filter(names::isFullDump).sorted(oldestFirst.reversed());
  }

  boolean isResult(String fullDump) {
    return fullDump.equals(lastFullDump);
  }

  List<RankDumpFile> filesOf(String set) throws IOException {
    return list().stream().filter(file -> file.set().equals(set)).toList();
  }

  /** Returns when this host last wrote to a set, or to the full dump that goes with it. */
  Instant lastWriteOf(String set) throws IOException {
    return job.files().stream()
        .filter(name -> names.setWrittenWith(name).equals(Optional.of(set)))
        .map(this::modified)
        .max(Comparator.naturalOrder())
        .orElse(Instant.EPOCH);
  }

  private Instant modified(String name) {
    return Instant.ofEpochMilli(job.workDir().resolve(name).toFile().lastModified());
  }

  private boolean isInitial(RankDumpFile file) {
    return initial.stream().anyMatch(file::isSameAs);
  }

  private static boolean precedes(RankDumpFile file, List<RankDumpFile> claimed) {
    return claimed.stream()
        .anyMatch(own -> own.rank() == file.rank() && !file.modified().isAfter(own.modified()));
  }

  private List<RankDumpFile> list() throws IOException {
    var files = new ArrayList<RankDumpFile>();
    for (String name : job.files()) {
      Optional<String> set = names.setOf(name);
      // A file that has just gone counts as empty.
      File file = job.workDir().resolve(name).toFile();
      if (set.isPresent()) {
        int rank = names.rankOf(name).orElseThrow();
        files.add(new RankDumpFile(set.get(), rank, file.length(), modified(name), false));
      }
    }
    return files;
  }
}
