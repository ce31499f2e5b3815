package io.nightgrid.cli.prune;

import com.fasterxml.jackson.databind.JsonNode;
import io.nightgrid.batch.process.UnixIdentity;
import io.nightgrid.cli.job.JobQuery;
import io.nightgrid.cli.job.JobTree;
import io.nightgrid.cli.prune.StoreStatus.Use;
import io.nightgrid.cli.shell.ClusterOptions;
import io.nightgrid.cli.shell.CommandException;
import io.nightgrid.cli.shell.Exit;
import io.nightgrid.cli.shell.JobNames;
import io.nightgrid.cli.shell.Jobs;
import io.nightgrid.cli.shell.Kubectl;
import io.nightgrid.cli.shell.Table;
import io.nightgrid.cli.shell.Terminal;
import io.nightgrid.launcher.Disk;
import io.nightgrid.launcher.checkpoint.History;
import io.nightgrid.launcher.checkpoint.Pruning;
import io.nightgrid.launcher.store.Store;
import io.nightgrid.launcher.store.StoreCatalog;
import java.io.IOException;
import java.time.Instant;
import java.util.HashSet;
import java.util.List;
import java.util.Locale;
import java.util.Set;

/** Lists the stores of a user's jobs, and frees those of jobs that have ended. */
final class Prune {
  private static final List<String> UNITS = List.of("B", "KiB", "MiB", "GiB", "TiB");

  private final Kubectl kubectl;
  private final String namespace;
  private final long user;
  private final Request request;
  private final Terminal out;
  private final Terminal err;
  private final Table table = new Table("JOB", "PHASE", "SIZE", "FOLDER", "RESULT");

  /** One folder may be found in several ways. */
  private final Set<String> seenStores = new HashSet<>();

  private final Set<String> seenNames = new HashSet<>();
  private int rows;
  private long freedBytes;
  private long keptBytes;
  private Exit exit = Exit.OK;

  Prune(Kubectl kubectl, String namespace, long user, Request request, Terminal out, Terminal err) {
    this.kubectl = kubectl;
    this.namespace = namespace;
    this.user = user;
    this.request = request;
    this.out = out;
    this.err = err;
  }

  static Prune of(ClusterOptions cluster, Request request, Terminal out, Terminal err) {
    return new Prune(
        cluster.kubectl(), cluster.namespace(), UnixIdentity.current().user(), request, out, err);
  }

  Exit run() {
    List<JobTree> jobs = new JobQuery(kubectl, namespace, "", List.of()).list();
    var classifier = new StoreClassifier(namespace, namespaceUid(), jobs, Instant.now());
    List<JobTree> chosen =
        jobs.stream()
            .filter(job -> isChosen(job.name(), job.spec().at("/runAs/user").asLong()))
            .toList();
    chosen.forEach(job -> seenNames.add(job.name()));
    tolerate(
        () -> {
          for (StoreCatalog catalog :
              new StoreFinder(kubectl, request.folders(), this::warn).find(chosen)) {
            tolerate(() -> prune(catalog, classifier));
          }
        });
    report();
    return exit;
  }

  private String namespaceUid() {
    try {
      return kubectl.json("", "get", "namespace", namespace).at("/metadata/uid").asText();
    } catch (CommandException e) {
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

  private void prune(StoreCatalog catalog, StoreClassifier classifier) throws IOException {
    for (String uid : catalog.uids()) {
      if (seenStores.add(catalog.location() + "/" + uid)) {
        tolerate(() -> prune(catalog, uid, classifier.classify(uid, catalog.storeOf(uid))));
      }
    }
  }

  private void prune(StoreCatalog catalog, String uid, StoreStatus status) throws IOException {
    if (!isChosen(status.job(), status.user())) {
      return;
    }
    seenNames.add(status.job());
    long size =
        status.exists() && !Pruning.holdsFiles(catalog.storeOf(uid)) ? 0 : catalog.bytesOf(uid);
    // Some object stores go on listing a folder that has been emptied.
    if (size == 0) {
      return;
    }
    long left = size;
    String result;
    if (status.use() != Use.SUCCEEDED
        && !(status.use() == Use.UNFINISHED && request.unfinished())) {
      result = "Kept: " + status.use().whyKept();
    } else if (request.dryRun()) {
      result = "Would be freed";
      left = 0;
    } else if (free(catalog, uid, status)) {
      result = "Freed";
      left = status.exists() ? Math.min(size, catalog.bytesOf(uid)) : 0;
    } else {
      result = "Kept: " + Use.LIVE.whyKept();
    }
    table.row(status.job(), status.phase(), sizeOf(size), catalog.location(), result);
    rows++;
    freedBytes += size - left;
    keptBytes += left;
  }

  /** Returns false if the job has come to life since the jobs were listed. */
  private boolean free(StoreCatalog catalog, String uid, StoreStatus status) throws IOException {
    Store store = catalog.storeOf(uid);
    // The store is read first, so an attempt that begins after the next look takes its next number.
    History history = History.read(store);
    if (status.use() == Use.UNFINISHED || !status.exists()) {
      JsonNode job = new Jobs(kubectl).find(status.job());
      var fresh = new JobTree(job);
      if (fresh.uid().equals(uid) && StoreClassifier.isLive(fresh)) {
        return false;
      }
    }
    if (status.exists()) {
      return Pruning.discardAll(store, history);
    }
    catalog.remove(uid);
    return true;
  }

  private void report() {
    if (rows > 0) {
      table.print(out);
      String words = request.dryRun() ? "%s would be freed, and %s kept." : "Freed %s, kept %s.";
      out.line(words.formatted(sizeOf(freedBytes), sizeOf(keptBytes)));
    } else {
      out.line("Found no checkpoints. To search other folders, add --folder.");
    }
    for (String name : request.names()) {
      if (!seenNames.contains(name)) {
        err.message(
            ("Found neither a job %s in namespace %s nor its store. If it has been deleted, name"
                    + " its folder with --folder.")
                .formatted(name, namespace));
        exit = Exit.REFUSED;
      }
    }
  }

  private void tolerate(Step step) {
    try {
      step.run();
    } catch (IOException e) {
      warn("Not all stores could be read or freed. " + Disk.explain(e));
    }
  }

  private void warn(String words) {
    err.message(words);
    exit = Exit.UNAVAILABLE;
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

  /** What the command line asks for. */
  record Request(List<String> names, boolean unfinished, boolean dryRun, FolderOptions folders) {
    Request {
      names = names.stream().map(JobNames::typed).toList();
    }
  }

  private interface Step {
    void run() throws IOException;
  }
}
