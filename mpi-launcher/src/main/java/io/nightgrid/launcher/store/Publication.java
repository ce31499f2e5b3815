package io.nightgrid.launcher.store;

import io.nightgrid.launcher.FileModes;
import io.nightgrid.launcher.FileNames;
import io.nightgrid.launcher.Log;
import io.nightgrid.launcher.store.ResultsLedger.Written;
import io.nightgrid.protocol.order.JobOrder;
import java.util.Collection;
import java.util.HashSet;
import java.util.List;
import java.util.NavigableMap;
import java.util.Set;
import java.util.TreeMap;
import java.util.function.Predicate;
import org.jspecify.annotations.Nullable;

/** What a results folder is to hold, and which of its present files are kept under other names. */
final class Publication {
  /** Added to the name of something that is in a result's way, and that is no job's. */
  static final String KEPT = ".kept";

  private final NavigableMap<String, ResultFile> results = new TreeMap<>();
  private final Set<Digest> contents = new HashSet<>();
  private final Lineage lineage;
  private final PathAttributes newFolder;

  Publication(JobOrder job, List<ResultFile> outputs, Lineage lineage) {
    String umask = job.submission().umask();
    this.lineage = lineage;
    this.newFolder =
        PathAttributes.folder(
            umask == null ? 0 : ~Integer.parseInt(umask, 8) | FileModes.OWNER_ALL);
    for (ResultFile result : outputs) {
      results.put(result.name(), result);
      contents.add(result.digest());
      for (String folder : FileNames.foldersAbove(result.name())) {
        results.putIfAbsent(folder, ResultFile.withoutContent(folder, newFolder));
      }
    }
  }

  /** Returns the results, each after the folder that holds it. */
  Collection<ResultFile> results() {
    return results.values();
  }

  @Nullable ResultFile named(String name) {
    return results.get(name);
  }

  /** Returns the attributes of a folder that the job would make under its umask. */
  PathAttributes newFolder() {
    return newFolder;
  }

  /** Says whether a published file is an earlier version of an output, which always stays. */
  boolean isKeptVersion(Written published) {
    Lineage.Commit commit = published.commit();
    return commit != null
        && published.name().contains(commit.suffix())
        && !results.containsKey(published.name());
  }

  /**
   * Says whether a published file holds work that these results would lose. They may shorten or
   * remove a file of their own lineage, because then the solver has done so itself.
   */
  boolean wouldLose(Written published) {
    ResultFile next = results.get(published.name());
    Lineage.Commit commit = published.commit();
    return (commit == null || !lineage.includes(commit))
        && published.digest().size() > (next == null ? 0 : next.digest().size())
        && !contents.contains(published.digest());
  }

  /** Chooses the name under which a file that {@link #wouldLose} work is kept, and says so. */
  String nameForLonger(Written published, Predicate<String> exists) {
    Lineage.Commit commit = published.commit();
    String kept = unused(published.name(), commit == null ? KEPT : commit.suffix(), exists);
    Log.note(
        "An earlier attempt had published more of %s than this one has written. That is kept as %s."
            .formatted(published.name(), kept));
    return kept;
  }

  /** Chooses the name under which the user's file makes way for a result, and says so. */
  String nameForUsers(String name, Predicate<String> exists) {
    String kept = unused(name, KEPT, exists);
    Log.note(
        "The %s among the results was not as the job left it, and is kept as %s."
            .formatted(name, kept));
    return kept;
  }

  private String unused(String name, String suffix, Predicate<String> exists) {
    return FileNames.unused(name, suffix, exists.or(results::containsKey));
  }

  static void noteFolderMoved(Object folder, Object aside) {
    Log.note("What was in %s is not this job's, and is kept in %s.".formatted(folder, aside));
  }

  static void noteFolderTaken(Object folder, Object own) {
    Log.note(
        "%s belongs to another job of this name, so the results are in %s.".formatted(folder, own));
  }
}
