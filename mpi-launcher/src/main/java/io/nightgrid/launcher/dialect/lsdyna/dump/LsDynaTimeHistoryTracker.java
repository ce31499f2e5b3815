package io.nightgrid.launcher.dialect.lsdyna.dump;

import static java.nio.file.LinkOption.NOFOLLOW_LINKS;
import static java.nio.file.StandardWatchEventKinds.ENTRY_CREATE;
import static java.nio.file.StandardWatchEventKinds.ENTRY_MODIFY;

import io.nightgrid.common.DaemonThreads;
import io.nightgrid.launcher.dialect.Dialect;
import io.nightgrid.launcher.dialect.RankDumpFile;
import io.nightgrid.launcher.dialect.lsdyna.run.LsDynaFileNames;
import io.nightgrid.launcher.dialect.lsdyna.run.LsDynaJobContext;
import io.nightgrid.storage.files.FileSystemUtil;
import io.nightgrid.storage.job.PodLog;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.NoSuchFileException;
import java.nio.file.Path;
import java.nio.file.WatchEvent;
import java.nio.file.WatchKey;
import java.nio.file.WatchService;
import java.time.Duration;
import java.time.Instant;
import java.util.HashMap;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Set;
import org.jspecify.annotations.Nullable;

/**
 * Keeps one host's time histories, such as glstat and binout, as they were at each dump.
 *
 * <p>LS-DYNA computes on after a dump, and appends to these files after a resume. Rows that were
 * saved beyond the dump would be there twice. So each file's end is recorded as soon as the dump
 * has been written, and the record counts only if the solver had added nothing since.
 */
final class LsDynaTimeHistoryTracker {
  /** A write this soon after a dump is the solver's flush, and no later time step. */
  private static final Duration FLUSH_TIME = Duration.ofMillis(10);

  private final LsDynaJobContext job;
  private final LsDynaFileNames names;
  private final LsDynaDumpFolder dumpFolder;
  private final Map<String, EndsAtDump> endsBySet = new HashMap<>();
  private Map<String, FileTailFingerprint> latest = Map.of();
  private @Nullable Map<String, Path> claimed;

  /** The ends of all histories, for a dump whose files were as given. */
  private record EndsAtDump(List<RankDumpFile> dump, Map<String, FileTailFingerprint> ends) {}

  LsDynaTimeHistoryTracker(
      LsDynaJobContext job, LsDynaFileNames names, LsDynaDumpFolder dumpFolder) {
    this.job = job;
    this.names = names;
    this.dumpFolder = dumpFolder;
  }

  /** Before the solver starts: begins to watch for dumps, for as long as the launcher runs. */
  void watch() throws IOException {
    readEnds();
    WatchService events = job.workDir().getFileSystem().newWatchService();
    job.workDir().register(events, ENTRY_CREATE, ENTRY_MODIFY);
    DaemonThreads.start(
        "histories",
        () -> {
          try (events) {
            for (WatchKey key = events.take(); key.isValid(); key = events.take()) {
              recordEndsForNewDumps(key);
            }
          } catch (IOException | InterruptedException e) {
            PodLog.info("The time histories are no longer watched: " + e.getMessage());
          }
        });
  }

  private void recordEndsForNewDumps(WatchKey key) throws InterruptedException {
    var sets = new HashSet<String>();
    for (WatchEvent<?> event : key.pollEvents()) {
      String name = String.valueOf(event.context());
      names.setWrittenWith(name).ifPresent(sets::add);
    }
    key.reset();
    if (!sets.isEmpty()) {
      Thread.sleep(FLUSH_TIME.toMillis());
      recordEnds(sets);
    }
  }

  private synchronized void recordEnds(Set<String> sets) {
    for (String set : sets) {
      endsBySet.remove(set);
      try {
        List<RankDumpFile> dump = dumpFolder.filesOf(set);
        Instant limit = dumpFolder.lastWriteOf(set).plus(FLUSH_TIME);
        Map<String, FileTailFingerprint> ends = readEnds();
        if (ends.values().stream().noneMatch(end -> end.modified().isAfter(limit))) {
          endsBySet.put(set, new EndsAtDump(dump, ends));
        }
      } catch (IOException e) {
        PodLog.info("The time histories could not be read: " + FileSystemUtil.describe(e));
      }
    }
  }

  private synchronized Map<String, FileTailFingerprint> readEnds() throws IOException {
    var ends = new HashMap<String, FileTailFingerprint>();
    for (String name : job.files()) {
      Path file = job.workDir().resolve(name);
      FileTailFingerprint known = latest.get(name);
      try {
        if (names.mayBeHistory(name) && Files.isReadable(file)) {
          boolean isUnchanged = known != null && known.isUnchanged(file);
          ends.put(name, isUnchanged ? known : FileTailFingerprint.of(file));
        }
      } catch (NoSuchFileException removedBySolver) {
        ends.remove(name);
      }
    }
    latest = ends;
    return ends;
  }

  /** Makes the histories of a dump ready to be saved, and says whether they are known. */
  synchronized boolean claim(String set) throws IOException {
    useCurrentFiles();
    EndsAtDump recorded = endsBySet.remove(set);
    if (recorded == null || !recorded.dump().equals(dumpFolder.filesOf(set))) {
      return false;
    }
    var sources = new HashMap<String, Path>();
    for (Map.Entry<String, FileTailFingerprint> end : recorded.ends().entrySet()) {
      if (Files.exists(job.workDir().resolve(end.getKey()))) {
        sources.put(end.getKey(), asRecorded(end.getKey(), end.getValue()));
      }
    }
    claimed = sources;
    return true;
  }

  /** For a solver that has ended, and so has written nothing beyond its last dump. */
  synchronized void useCurrentFiles() throws IOException {
    for (Path source : claimed == null ? List.<Path>of() : claimed.values()) {
      if (source.startsWith(copies())) {
        Files.deleteIfExists(source);
      }
    }
    claimed = null;
  }

  /**
   * A binout links each new part to the end of the one before, so it is copied even if it has not
   * changed yet. Any other file whose old end has changed was written anew, and is no history.
   */
  private Path asRecorded(String name, FileTailFingerprint end) throws IOException {
    Path file = job.workDir().resolve(name);
    boolean linked =
        names.rankOf(name).isPresent() && Files.isWritable(file) && Files.size(file) >= end.size();
    return linked || (!end.isUnchanged(file) && end.isPrefixOf(file))
        ? end.copyUpTo(file, Files.createDirectories(copies()).resolve(name))
        : file;
  }

  private Path copies() {
    return job.workDir().resolve(Dialect.CONTROL_FOLDER).resolve("histories");
  }

  /** Says whether a history was begun after the claimed dump. */
  synchronized boolean isLater(String name) {
    Path file = job.workDir().resolve(name);
    return claimed != null
        && names.mayBeHistory(name)
        && !claimed.containsKey(name)
        && Files.isRegularFile(file, NOFOLLOW_LINKS)
        && Files.isReadable(file);
  }

  /** Returns a file that holds an output as it was at the claimed dump. */
  synchronized Path atDump(String name, Path file) {
    return claimed == null ? file : claimed.getOrDefault(name, file);
  }
}
