package io.nightgrid.launcher.attempt.checkpointing;

import io.nightgrid.common.Comparables;
import io.nightgrid.common.DaemonThreads;
import io.nightgrid.launcher.attempt.host.HostWorker;
import io.nightgrid.launcher.attempt.status.AttemptStatusTracker;
import io.nightgrid.launcher.dialect.DumpProtocol;
import io.nightgrid.launcher.dialect.RankCheckpointRequest;
import io.nightgrid.launcher.gang.HostLostException;
import io.nightgrid.protocol.order.JobOrder;
import io.nightgrid.protocol.order.RunOrder;
import io.nightgrid.storage.checkpoint.CheckpointManifest;
import io.nightgrid.storage.checkpoint.SolverDump;
import io.nightgrid.storage.files.FileSystemUtil;
import java.io.IOException;
import java.time.Duration;
import java.time.Instant;
import java.util.Optional;
import java.util.concurrent.CompletableFuture;
import org.jspecify.annotations.Nullable;

/**
 * Decides when a running solver's dumps are requested, captured and committed. Copies run on a
 * thread of their own, so neither this class nor the solver waits for the store.
 */
public final class CheckpointScheduler {
  private static final Duration PROBE_PERIOD = Duration.ofMillis(500);

  private final DumpProtocol dumps;
  private final CheckpointCoordinator checkpoints;
  private final AttemptStatusTracker status;
  private final CheckpointTimetable timetable;
  private CompletableFuture<Boolean> saving = CompletableFuture.completedFuture(true);
  private Instant lastDumpAt = Instant.now();
  private Instant nextProbe = Instant.now();
  private Duration leadTime = Duration.ZERO;
  private @Nullable Instant requestedAt;
  private @Nullable SolverDump captured;
  private boolean stopping;

  private CheckpointScheduler(
      DumpProtocol dumps,
      CheckpointCoordinator checkpoints,
      AttemptStatusTracker status,
      RunOrder order) {
    this.dumps = dumps;
    this.checkpoints = checkpoints;
    this.status = status;
    Instant now = Instant.now();
    boolean hasPeers = order.gang().members().size() > 1;
    this.timetable = new CheckpointTimetable(order.checkpoint(), hasPeers, now);
    // A job with no checkpoint had nothing to restore, so its first checkpoint may use the store
    // early, in place of a restore.
    if (!status.hasCheckpoint()) {
      dumps.firstCheckpointDelay().map(now::plus).ifPresent(timetable::bringForward);
    }
  }

  public static Optional<CheckpointScheduler> of(
      HostWorker host, CheckpointCoordinator checkpoints, AttemptStatusTracker status) {
    RunOrder order = host.order();
    return host.dialect()
        .dumps()
        .filter(dumps -> dumps.frequency() != DumpProtocol.Frequency.NEVER)
        .filter(dumps -> order.job().checkpointing().mode() != JobOrder.Checkpointing.Mode.NONE)
        .map(dumps -> new CheckpointScheduler(dumps, checkpoints, status, order));
  }

  /** Takes the next step toward a periodic checkpoint. */
  public void advance() throws HostLostException {
    if (dumps.frequency() != DumpProtocol.Frequency.PERIODIC) {
      return;
    }
    Instant now = Instant.now();
    timetable.update(now);
    Instant due = timetable.due();
    if (isSaving()) {
      return;
    }
    // The dump is asked for as far ahead as the last one took, so that the slot is spent copying.
    if (captured == null && (requestedAt != null || !now.isBefore(due.minus(leadTime)))) {
      captured = requestAndPoll(now).orElse(null);
    }
    SolverDump dump = captured;
    if (dump != null && !now.isBefore(due)) {
      captured = null;
      CheckpointManifest.Kind kind = timetable.beginCheckpoint(now, saving.join());
      saving = DaemonThreads.call("checkpoint", () -> checkpoints.trySaveCheckpoint(kind, dump));
    }
  }

  /** Returns how long {@link #advance} has nothing to do; not positive during a checkpoint. */
  public Duration idleTime() {
    if (dumps.frequency() != DumpProtocol.Frequency.PERIODIC && !stopping) {
      return timetable.interval();
    }
    Instant due = timetable.due();
    return requestedAt != null || !saving.isDone()
        ? Duration.ZERO
        : Duration.between(Instant.now(), captured == null ? due.minus(leadTime) : due);
  }

  /** Takes the next step toward the last dump, and returns it once every host has captured it. */
  public Optional<SolverDump> pollFinalDump() throws IOException, HostLostException {
    Instant now = Instant.now();
    if (!stopping) {
      stopping = true;
      requestedAt = now;
      dumps.request(true);
    }
    return isSaving() ? Optional.empty() : requestAndPoll(now);
  }

  /** Captures and returns the dump of a solver that has exited at a request. */
  public Optional<SolverDump> captureAfterStop() throws IOException, HostLostException {
    return capture(dumps.dumpAfterStop(checkpoints::listDumpFiles));
  }

  public Optional<SolverDump> captureAfterFinish() throws IOException, HostLostException {
    return capture(dumps.dumpAfterFinish(checkpoints::listDumpFiles));
  }

  private Optional<SolverDump> capture(Optional<SolverDump> dump)
      throws IOException, HostLostException {
    return dump.isPresent() && checkpoints.capture(dump.get()) ? dump : Optional.empty();
  }

  public void awaitSaved() {
    saving.join();
  }

  /** Rethrows any fatal error of the last copy, such as finding a later attempt's manifest. */
  public boolean isSaving() {
    if (saving.isDone()) {
      saving.join();
      return false;
    }
    return true;
  }

  /** Asks for a dump, once, and returns the dump when every host has captured its part. */
  private Optional<SolverDump> requestAndPoll(Instant now) throws HostLostException {
    try {
      Instant asked = requestedAt;
      if (asked == null) {
        dumps.request(stopping);
        asked = now;
        requestedAt = now;
      }
      askRanks(now);
      Duration waited = Duration.between(asked, now);
      Optional<SolverDump> dump = dumps.poll(checkpoints::listDumpFiles);
      if (dump.isPresent()) {
        requestedAt = null;
        leadTime = Comparables.min(waited, timetable.interval().dividedBy(2));
        if (captureAndRelease(dump.get())) {
          lastDumpAt = now;
          return dump;
        }
      }
      reportIfOverdue(now);
      return Optional.empty();
    } catch (IOException e) {
      status.checkpointFailed();
      status.reportProblem("No checkpoint could be taken. " + FileSystemUtil.describe(e));
      requestedAt = null;
      timetable.skip(now);
      return Optional.empty();
    }
  }

  private boolean captureAndRelease(SolverDump dump) throws IOException, HostLostException {
    try {
      return checkpoints.capture(dump);
    } finally {
      dumps.release();
    }
  }

  private void askRanks(Instant now) throws IOException, HostLostException {
    Optional<RankCheckpointRequest> request = dumps.pendingRequest();
    if (request.isPresent() && !now.isBefore(nextProbe)) {
      nextProbe = now.plus(PROBE_PERIOD);
      checkpoints.requestFromRanks(request.get());
    }
  }

  /** The report is made early enough to be in the job's status within two intervals. */
  private void reportIfOverdue(Instant now) {
    if (now.isAfter(lastDumpAt.plus(timetable.interval().multipliedBy(7).dividedBy(4)))) {
      status.reportProblem(
          "The solver has not written the dump that it was asked for, so its work is not being"
              + " saved. "
              + dumps.adviceWhenOverdue());
    }
  }
}
