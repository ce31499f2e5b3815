package io.nightgrid.cli.prune;

import io.nightgrid.cli.command.ExitCode;
import io.nightgrid.cli.job.DynaJobView;
import io.nightgrid.cli.job.JobLookup;
import io.nightgrid.cli.job.JobNameSanitizer;
import io.nightgrid.cli.job.JobQuery;
import io.nightgrid.cli.prune.ClassifiedStore.Use;
import io.nightgrid.cli.terminal.TerminalWriter;
import io.nightgrid.cli.terminal.TextTable;
import io.nightgrid.kubectl.Kubectl;
import io.nightgrid.kubectl.KubectlException;
import io.nightgrid.kubectl.ObjectMetadata;
import io.nightgrid.storage.checkpoint.CheckpointPruner;
import io.nightgrid.storage.checkpoint.ManifestHistory;
import io.nightgrid.storage.files.FileSystemUtil;
import io.nightgrid.storage.store.JobStore;
import io.nightgrid.storage.store.JobStoreCatalog;
import java.io.IOException;
import java.time.Instant;
import java.util.HashSet;
import java.util.List;
import java.util.Locale;
import java.util.Set;

/** Lists the stores of a user's jobs, and frees those of jobs that have ended. */
final class PruneAction {
  private static final List<String> UNITS = List.of("B", "KiB", "MiB", "GiB", "TiB");

  private final Kubectl kubectl;
  private final String namespace;
  private final long user;
  private final Request request;
  private final TerminalWriter out;
  private final TerminalWriter err;
  private final TextTable table = new TextTable("JOB", "PHASE", "SIZE", "FOLDER", "RESULT");

  /** One folder may be found in several ways. */
  private final Set<String> seenStores = new HashSet<>();

  private final Set<String> seenNames = new HashSet<>();
  private int rows;
  private long freedBytes;
  private long keptBytes;
  private ExitCode exit = ExitCode.OK;

  PruneAction(
      Kubectl kubectl,
      String namespace,
      long user,
      Request request,
      TerminalWriter out,
      TerminalWriter err) {
    this.kubectl = kubectl;
    this.namespace = namespace;
    this.user = user;
    this.request = request;
    this.out = out;
    this.err = err;
  }

  ExitCode run() {
    List<DynaJobView> jobs = JobQuery.allIn(kubectl, namespace).list();
    var matcher = new StoreToJobMatcher(namespace, namespaceUid(), jobs, Instant.now());
    List<DynaJobView> chosen =
        jobs.stream().filter(job -> isChosen(job.name(), job.spec().runAs().user())).toList();
    chosen.forEach(job -> seenNames.add(job.name()));
    var finder = new StoreFinder(kubectl, request.folders(), this::warn);
    warnOnFailure(
        () -> finder.find(chosen).forEach(each -> warnOnFailure(() -> prune(each, matcher))));
    report();
    return exit;
  }

  private String namespaceUid() {
    try {
      return ObjectMetadata.of(kubectl.json("", "get", "namespace", namespace)).uid();
    } catch (KubectlException e) {
      err.message("Deleted jobs can't be told from another cluster's. " + e.getMessage());
      return "";
    }
  }

  /** A bucket lets a team delete each other's stores, so a colleague's job must be named. */
  private boolean isChosen(String name, long runsAs) {
    return request.names().isEmpty()
        ? runsAs == user || runsAs < 0 || user == 0
        : request.names().contains(name);
  }

  private void prune(JobStoreCatalog catalog, StoreToJobMatcher matcher) throws IOException {
    for (String uid : catalog.uids()) {
      if (seenStores.add(catalog.location() + "/" + uid)) {
        warnOnFailure(() -> prune(catalog, uid, matcher.classify(uid, catalog.storeOf(uid))));
      }
    }
  }

  private void prune(JobStoreCatalog catalog, String uid, ClassifiedStore classified)
      throws IOException {
    if (!isChosen(classified.job(), classified.user())) {
      return;
    }
    seenNames.add(classified.job());
    long size =
        classified.exists() && !CheckpointPruner.holdsFiles(catalog.storeOf(uid))
            ? 0
            : catalog.bytesOf(uid);
    // Some object stores go on listing a folder that has been emptied.
    if (size == 0) {
      return;
    }
    long left = size;
    String result;
    if (classified.use() != Use.SUCCEEDED
        && !(classified.use() == Use.UNFINISHED && request.unfinished())) {
      result = "Kept: " + classified.use().whyKept();
    } else if (request.dryRun()) {
      result = "Would be freed";
      left = 0;
    } else if (free(catalog, uid, classified)) {
      left = classified.exists() ? Math.min(size, catalog.bytesOf(uid)) : 0;
      result = left == 0 ? "Freed" : "Freed, but for %s of logs".formatted(sizeOf(left));
    } else {
      result = "Kept: " + Use.LIVE.whyKept();
    }
    table.row(classified.job(), classified.phase(), sizeOf(size), catalog.location(), result);
    rows++;
    freedBytes += size - left;
    keptBytes += left;
  }

  /** Returns false if the job has been submitted or retried since the jobs were listed. */
  private boolean free(JobStoreCatalog catalog, String uid, ClassifiedStore classified)
      throws IOException {
    JobStore store = catalog.storeOf(uid);
    // The store is read first, so an attempt that begins after the check below takes its next
    // number.
    ManifestHistory history = ManifestHistory.read(store);
    if (classified.use() == Use.UNFINISHED || !classified.exists()) {
      DynaJobView fresh = new JobLookup(kubectl).find(classified.job());

      if (fresh.uid().equals(uid) && StoreToJobMatcher.isLive(fresh)) {
        return false;
      }
    }
    if (classified.exists()) {
      return CheckpointPruner.discardAll(store, history);
    }
    catalog.remove(uid);
    return true;
  }

  private void report() {
    if (rows > 0) {
      table.print(out);
      String message = request.dryRun() ? "%s would be freed, and %s kept." : "Freed %s, kept %s.";
      out.line(message.formatted(sizeOf(freedBytes), sizeOf(keptBytes)));
    } else {
      out.line("Found no checkpoints to free. To search other folders, add --folder.");
    }
    for (String name : request.names()) {
      if (!seenNames.contains(name)) {
        err.message(
            ("Found neither a job %s in namespace %s nor its store. If it has been deleted, name"
                    + " its folder with --folder.")
                .formatted(name, namespace));
        exit = ExitCode.REFUSED;
      }
    }
  }

  private void warnOnFailure(Step step) {
    try {
      step.run();
    } catch (IOException e) {
      warn("Not all stores could be read or freed. " + FileSystemUtil.describe(e));
    }
  }

  private void warn(String message) {
    err.message(message);
    exit = ExitCode.UNAVAILABLE;
  }

  private static String sizeOf(long bytes) {
    int unit = 0;
    double size = (double) bytes;
    while (size >= 1024 && unit < UNITS.size() - 1) {
      size /= 1024;
      unit++;
    }
    return String.format(Locale.ROOT, unit == 0 ? "%.0f %s" : "%.1f %s", size, UNITS.get(unit));
  }

  record Request(
      List<String> names, boolean unfinished, boolean dryRun, StoreSearchOptions folders) {
    Request {
      names = names.stream().map(JobNameSanitizer::fromArgument).toList();
    }
  }

  private interface Step {
    void run() throws IOException;
  }
}
