package io.nightgrid.launcher.attempt.checkpointing;

import io.nightgrid.launcher.Disk;
import io.nightgrid.launcher.JobException;
import io.nightgrid.launcher.Log;
import io.nightgrid.launcher.attempt.host.HostWorker;
import io.nightgrid.launcher.attempt.status.AttemptStatusTracker;
import io.nightgrid.launcher.attempt.status.StopSignal;
import io.nightgrid.launcher.checkpoint.DamagedException;
import io.nightgrid.launcher.checkpoint.History;
import io.nightgrid.launcher.checkpoint.Journal;
import io.nightgrid.launcher.checkpoint.Manifest;
import io.nightgrid.launcher.checkpoint.Retirement;
import io.nightgrid.launcher.checkpoint.Setup;
import io.nightgrid.launcher.checkpoint.Snapshot;
import io.nightgrid.launcher.checkpoint.SupersededException;
import io.nightgrid.launcher.dialect.Dump;
import io.nightgrid.launcher.dialect.RankDumpFile;
import io.nightgrid.launcher.gang.GangCoordinator;
import io.nightgrid.launcher.gang.GangMessage;
import io.nightgrid.launcher.gang.HostLostException;
import java.io.IOException;
import java.time.Duration;
import java.util.List;
import java.util.Optional;
import org.jspecify.annotations.Nullable;

/** The leader's side of restoring and saving the run directories of all hosts as one. */
public final class CheckpointCoordinator {
  /** Long enough for someone to free space. After it, the hosts are of more use to other jobs. */
  private static final Duration RETRY_LIMIT = Duration.ofHours(1);

  private final GangCoordinator gang;
  private final HostWorker host;
  private final Journal journal;
  private final AttemptStatusTracker status;
  private final StoreRetryPolicy retry;

  /** Commits the same files as the last commit, for as long as the hosts have them set aside. */
  private volatile StoreRetryPolicy.StoreOperation<Manifest> repeatCommit = Optional::empty;

  public CheckpointCoordinator(
      GangCoordinator gang,
      HostWorker host,
      Journal journal,
      AttemptStatusTracker status,
      StopSignal stop) {
    this.gang = gang;
    this.host = host;
    this.journal = journal;
    this.status = status;
    this.retry = new StoreRetryPolicy(RETRY_LIMIT, stop.whenRequested());
  }

  /**
   * Readies every host from the newest checkpoint that is sound, or else from where the job begins.
   *
   * @return where the solver starts, such as "the beginning"
   */
  public String restore(History history, Setup setup)
      throws IOException, JobException, DamagedException, HostLostException, SupersededException {
    String origin = new CheckpointRestorer(gang, host, journal, status).restore(history, setup);
    // The attempt before may have been killed between this commit and its publication.
    Optional<Manifest> resumed =
        history.outputs().filter(newest -> newest.report().equals(status.latest()));
    if (resumed.isPresent()) {
      publishOrReport(resumed.get());
    }
    return origin;
  }

  /** Gathers the dump files of all hosts. A lost host ends the attempt by another way. */
  List<RankDumpFile> listDumpFiles() throws IOException {
    try {
      return askAll(new GangMessage.ListDumpFiles(), GangMessage.DumpFiles.class).stream()
          .flatMap(answer -> answer.files().stream())
          .toList();
    } catch (HostLostException e) {
      throw new IOException(e.getMessage(), e);
    }
  }

  /** Has every host list its files and set the dump aside, and says whether all could. */
  public boolean capture(@Nullable Dump dump) throws IOException, HostLostException {
    return askAll(new GangMessage.Capture(dump), GangMessage.Captured.class).stream()
        .allMatch(GangMessage.Captured::whole);
  }

  /** Commits and publishes a running restart, or reports why not. Says whether it committed. */
  public boolean trySaveCheckpoint(Dump dump) throws HostLostException, SupersededException {
    Optional<Manifest> manifest = tryCommit(Manifest.Kind.CHECKPOINT, dump);
    repeatCommit = Optional::empty;
    cleanUpQuietly(() -> askAll(new GangMessage.Discard(), GangMessage.Done.class));
    if (manifest.isPresent()) {
      publishOrReport(manifest.get());
    }
    return manifest.isPresent();
  }

  /**
   * Commits what no later round can make up for. It tries for an hour, or until the leader ends the
   * attempt because its time is up.
   */
  public Manifest commitWithRetry(Manifest.Kind kind, @Nullable Dump dump)
      throws IOException, HostLostException, SupersededException, InterruptedException {
    return withRetry(() -> tryCommit(kind, dump));
  }

  /** Does the same for files that the leader alone has. They leave every dump in the store. */
  public Manifest commitWithRetry(Manifest.Kind kind, Uploader files)
      throws IOException, HostLostException, SupersededException, InterruptedException {
    return withRetry(() -> tryCommit(kind, null, files));
  }

  /** Does the same for the end of the solver, which may have come before its end time. */
  public Manifest commitFinishedWithRetry(
      @Nullable Dump dump, @Nullable Integer endedEarlyAtPercent)
      throws IOException, HostLostException, SupersededException, InterruptedException {
    journal.solverEndedAt(endedEarlyAtPercent);
    return commitWithRetry(Manifest.Kind.FINISHED, dump);
  }

  /** Publishes what a stopped job leaves behind, which no later attempt may come to do. */
  public void publishWithRetry(Manifest manifest)
      throws IOException, HostLostException, SupersededException, InterruptedException {
    withRetry(() -> publishOrReport(manifest) ? Optional.of(manifest) : Optional.empty());
    status.clearProblem();
  }

  private Manifest withRetry(StoreRetryPolicy.StoreOperation<Manifest> work)
      throws IOException, HostLostException, SupersededException, InterruptedException {
    Optional<Manifest> manifest = retry.run(work);
    if (manifest.isEmpty()) {
      throw new IOException(
          "The job gave its hosts up after trying for an hour to save its work. "
              + status.progress().problem());
    }
    return manifest.get();
  }

  /** Returns those of a snapshot's files that a commit may refer to instead of copying them. */
  public Snapshot stillStored(Snapshot snapshot) throws IOException {
    return journal.stillStored(snapshot);
  }

  /** Copies what was listed to the store and commits it, or reports why not. */
  public Optional<Manifest> tryCommit(Manifest.Kind kind, @Nullable Dump dump)
      throws HostLostException, SupersededException {
    Optional<Manifest> manifest = tryCommit(kind, dump, this::uploadAll);
    if (manifest.isPresent()) {
      cleanUpQuietly(journal::prune);
    }
    return manifest;
  }

  private Snapshot uploadAll(int number) throws IOException, HostLostException {
    var request = new GangMessage.Upload(number, stillStored(journal.base()));
    return Snapshot.merge(
        askAll(request, GangMessage.Uploaded.class).stream()
            .map(GangMessage.Uploaded::snapshot)
            .toList());
  }

  private Optional<Manifest> tryCommit(Manifest.Kind kind, @Nullable Dump dump, Uploader files)
      throws HostLostException, SupersededException {
    String what =
        kind == Manifest.Kind.CHECKPOINT && dump != null
            ? "the checkpoint at " + dump.position()
            : "the final outputs";
    status.beginStoreOperation("saving " + what);
    try {
      Manifest manifest = commit(kind, dump, files);
      status.committed(manifest);
      repeatCommit = () -> tryCommit(kind, dump, files);
      return Optional.of(manifest);
    } catch (IOException e) {
      if (kind == Manifest.Kind.CHECKPOINT) {
        status.checkpointFailed();
      }
      status.reportProblem("The store did not take %s. %s".formatted(what, Disk.explain(e)));
      // Half a checkpoint would keep a full store full.
      cleanUpQuietly(journal::abandon);
      return Optional.empty();
    } finally {
      status.endStoreOperation();
    }
  }

  private Manifest commit(Manifest.Kind kind, @Nullable Dump dump, Uploader files)
      throws IOException, HostLostException, SupersededException {
    rebuildStoreIfRemoved();
    Optional<Manifest> earlier = journal.settle();
    if (earlier
        .filter(found -> kind != Manifest.Kind.CHECKPOINT && found.kind() == kind)
        .isPresent()) {
      return earlier.get();
    }
    earlier.ifPresent(status::committed);
    journal.checkCurrent();
    long start = System.nanoTime();
    Snapshot snapshot = files.upload(journal.nextNumber());
    Duration took = Duration.ofNanos(System.nanoTime() - start);
    return journal.commit(kind, dump, snapshot, took);
  }

  /** The hosts have all of the job's work in scratch, so nothing is lost with the store. */
  private void rebuildStoreIfRemoved() throws IOException, SupersededException {
    if (journal.isIntact()) {
      return;
    }
    try {
      // This refuses a folder that is not the one in which the attempt began.
      host.storage().open();
    } catch (JobException e) {
      throw new IOException(e.getMessage(), e);
    }
    // A mount that was missing may have come back just now.
    if (!journal.isIntact()) {
      journal.rebuild();
      Log.note("The job's store in .nightgrid was removed while it ran, and has been made anew.");
    }
  }

  /** Makes a manifest's outputs the job's results, unless a successor's have taken their place. */
  public void publish(Manifest manifest)
      throws IOException, HostLostException, SupersededException {
    try {
      publishFromStore(manifest);
    } catch (IOException e) {
      if (journal.holds(manifest)) {
        throw e;
      }
      // The store was removed between the commit and here.
      publishFromStore(repeatCommit.tryOnce().orElseThrow(() -> e));
    }
  }

  private void publishFromStore(Manifest manifest) throws IOException, SupersededException {
    status.beginStoreOperation("publishing the results");
    try {
      journal.checkCurrent();
      host.publish(
          manifest,
          () ->
              journal.newerOutputs().filter(newer -> newer.number() > manifest.number()).isEmpty());
    } finally {
      status.endStoreOperation();
    }
  }

  /** Says whether it could publish. */
  public boolean publishOrReport(Manifest manifest) throws HostLostException, SupersededException {
    try {
      publish(manifest);
    } catch (IOException e) {
      status.reportProblem(Disk.explain(e));
      return false;
    }
    if (manifest.kind() == Manifest.Kind.FAILED || manifest.kind() == Manifest.Kind.STOPPED) {
      cleanUpQuietly(
          () -> Retirement.dropPublished(host.store(), host.storage().results(), manifest));
    }
    return true;
  }

  private static void cleanUpQuietly(Cleanup cleanup) throws HostLostException {
    try {
      cleanup.run();
    } catch (IOException e) {
      Log.say("Files that are no longer needed could not be removed: " + Disk.explain(e));
    }
  }

  /** Once the solver runs, a folder that has gone or turned read-only is no fault of the job. */
  private <T extends GangMessage> List<T> askAll(GangMessage request, Class<T> type)
      throws IOException, HostLostException {
    try {
      return gang.askAll(request, type);
    } catch (JobException | DamagedException e) {
      throw new IOException(e.getMessage(), e);
    }
  }

  /** Makes the files for the manifest of the given number durable. It may be called again. */
  public interface Uploader {
    Snapshot upload(int number) throws IOException, HostLostException;
  }

  private interface Cleanup {
    void run() throws IOException, HostLostException;
  }
}
