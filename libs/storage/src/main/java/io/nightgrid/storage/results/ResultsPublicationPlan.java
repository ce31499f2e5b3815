package io.nightgrid.storage.results;

import io.nightgrid.protocol.order.JobOrder;
import io.nightgrid.storage.files.ContentDigest;
import io.nightgrid.storage.files.FileNameCodec;
import io.nightgrid.storage.files.PathAttributes;
import io.nightgrid.storage.files.UnixFileMode;
import io.nightgrid.storage.job.PodLog;
import io.nightgrid.storage.results.ResultsLedger.WrittenFile;
import io.nightgrid.storage.store.CommitLineage;
import java.util.Collection;
import java.util.HashSet;
import java.util.List;
import java.util.NavigableMap;
import java.util.Set;
import java.util.TreeMap;
import java.util.function.Predicate;
import org.jspecify.annotations.Nullable;

/** What a results folder is to hold, and which of its present files are kept under other names. */
public final class ResultsPublicationPlan {
  /** Added to the name of something that no job wrote, and that has a result's name. */
  public static final String KEPT_SUFFIX = ".kept";

  private final NavigableMap<String, ResultFile> results = new TreeMap<>();
  private final Set<ContentDigest> contents = new HashSet<>();
  private final CommitLineage lineage;
  private final PathAttributes newFolder;

  public ResultsPublicationPlan(JobOrder job, List<ResultFile> outputs, CommitLineage lineage) {
    String umask = job.submission().umask();
    this.lineage = lineage;
    this.newFolder =
        PathAttributes.folder(
            umask == null ? 0 : ~Integer.parseInt(umask, 8) | UnixFileMode.OWNER_ALL);
    for (ResultFile result : outputs) {
      results.put(result.name(), result);
      contents.add(result.digest());
      for (String folder : FileNameCodec.foldersAbove(result.name())) {
        results.putIfAbsent(folder, ResultFile.withoutContent(folder, newFolder));
      }
    }
  }

  /** Returns the results, each after the folder that holds it. */
  public Collection<ResultFile> results() {
    return results.values();
  }

  public @Nullable ResultFile named(String name) {
    return results.get(name);
  }

  /** Returns the attributes of a folder that the job would make under its umask. */
  public PathAttributes newFolder() {
    return newFolder;
  }

  /**
   * Says whether a published file is an earlier version of an output, and stays. A version whose
   * work is being done again stays only until the output is as long.
   */
  public boolean isKeptVersion(WrittenFile published) {
    return !outputOf(published).equals(published.name())
        && (isOfThisLineage(published) || wouldLose(published));
  }

  /** Returns the name of the output that a published file is, or is an earlier version of. */
  private String outputOf(WrittenFile published) {
    String name = published.name();
    CommitLineage.Commit commit = published.commit();
    int suffix = commit == null ? -1 : name.lastIndexOf(commit.suffix());
    return suffix < 0 || results.containsKey(name) ? name : name.substring(0, suffix);
  }

  private boolean isOfThisLineage(WrittenFile published) {
    CommitLineage.Commit commit = published.commit();
    return commit != null && lineage.includes(commit);
  }

  /**
   * Says whether a published file holds work that these results would lose. They may shorten or
   * remove a file of their own lineage, because then the solver has done so itself.
   */
  public boolean wouldLose(WrittenFile published) {
    ResultFile next = results.get(outputOf(published));
    return !isOfThisLineage(published)
        && published.digest().size() > (next == null ? 0 : next.digest().size())
        && !contents.contains(published.digest());
  }

  /** Chooses the name under which a file that {@link #wouldLose} work is kept, and says so. */
  public String nameForLongerVersion(WrittenFile published, Predicate<String> exists) {
    CommitLineage.Commit commit = published.commit();
    String kept = unused(published.name(), commit == null ? KEPT_SUFFIX : commit.suffix(), exists);
    PodLog.note(
        "An earlier attempt had published more of %s than this one has written. That is kept as %s."
            .formatted(published.name(), kept));
    return kept;
  }

  /** Chooses the name under which the user's file makes way for a result, and says so. */
  public String nameForUserFile(String name, Predicate<String> exists) {
    String kept = unused(name, KEPT_SUFFIX, exists);
    PodLog.note(
        "The %s among the results was not as the job left it, and is kept as %s."
            .formatted(name, kept));
    return kept;
  }

  private String unused(String name, String suffix, Predicate<String> exists) {
    return FileNameCodec.unusedName(name, suffix, exists.or(results::containsKey));
  }

  public static void noteFolderMoved(Object folder, Object aside) {
    PodLog.note("What was in %s is not this job's, and is kept in %s.".formatted(folder, aside));
  }

  public static void noteFolderTaken(Object folder, Object own) {
    PodLog.note(
        "%s belongs to another job of this name, so the results are in %s.".formatted(folder, own));
  }
}
