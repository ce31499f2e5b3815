package io.nightgrid.launcher.attempt;

import io.nightgrid.launcher.Disk;
import io.nightgrid.launcher.JobException;
import io.nightgrid.launcher.Threads;
import io.nightgrid.launcher.checkpoint.DamagedException;
import io.nightgrid.launcher.dialect.Dialect;
import io.nightgrid.launcher.dialect.Dump;
import io.nightgrid.launcher.dialect.Dumps;
import io.nightgrid.launcher.dialect.RankRequest;
import io.nightgrid.launcher.gang.Gang;
import io.nightgrid.launcher.gang.HostLostException;
import io.nightgrid.launcher.gang.Message;
import io.nightgrid.protocol.order.CheckpointOrder;
import io.nightgrid.protocol.order.JobOrder;
import io.nightgrid.protocol.order.RunOrder;
import java.io.IOException;
import java.time.Duration;
import java.time.Instant;
import java.util.Collections;
import java.util.List;
import java.util.Optional;
import java.util.concurrent.CompletableFuture;
import org.jspecify.annotations.Nullable;

/**
 * The rounds in which a running solver's dumps are requested, copied and committed. Copies run on a
 * thread of their own, so no step here waits for the store, and neither does the solver.
 */
final class Rounds {
  private static final Duration PROBE_PERIOD = Duration.ofMillis(500);

  private final Dumps dumps;
  private final Gang gang;
  private final Checkpointer checkpointer;
  private final Status status;
  private final CheckpointOrder order;
  private CompletableFuture<?> saving = CompletableFuture.completedFuture(true);
  private Instant due;
  private Instant lastDump = Instant.now();
  private Instant nextProbe = Instant.now();
  private Duration lead = Duration.ZERO;
  private @Nullable Instant askedAt;
  private @Nullable Dump held;
  private boolean last;

  private Rounds(
      Dumps dumps, Gang gang, Checkpointer checkpointer, Status status, CheckpointOrder order) {
    this.dumps = dumps;
    this.gang = gang;
    this.checkpointer = checkpointer;
    this.status = status;
    this.order = order;
    Instant now = Instant.now();
    Instant slot = Slots.after(now, order);
    // A job with no checkpoint had nothing to restore, so its first uses the store in place of
    // that.
    this.due =
        dumps
            .firstAfter()
            .map(now::plus)
            .filter(early -> !status.hasCheckpoint() && early.isBefore(slot))
            .orElse(slot);
  }

  /** Returns the rounds for a solver that has just started, if the job takes checkpoints. */
  static Optional<Rounds> of(
      RunOrder order, Dialect dialect, Gang gang, Checkpointer checkpointer, Status status) {
    return dialect
        .dumps()
        .filter(dumps -> dumps.frequency() != Dumps.Frequency.NEVER)
        .filter(dumps -> order.job().checkpointing().mode() != JobOrder.Checkpointing.Mode.NONE)
        .map(dumps -> new Rounds(dumps, gang, checkpointer, status, order.checkpoint()));
  }

  /** Returns how long the last dump is waited for before the outputs are saved without it. */
  Duration patience() {
    return order.slotLength().dividedBy(2);
  }

  /** Takes the next step toward a running restart. */
  void advance() throws HostLostException {
    if (dumps.frequency() != Dumps.Frequency.PERIODIC) {
      return;
    }
    Instant now = Instant.now();
    Instant nextSlot = Slots.after(now, order);
    // The clock may have been set back.
    due = nextSlot.isBefore(due) ? nextSlot : due;
    if (isSaving()) {
      return;
    }
    // The dump is asked for as far ahead as the last one took, so that the slot is spent copying.
    if (held == null && (askedAt != null || !now.isBefore(due.minus(lead)))) {
      held = obtain(now).orElse(null);
    }
    Dump dump = held;
    if (dump != null && !now.isBefore(due)) {
      held = null;
      due = nextSlot;
      saving = Threads.call("checkpoint", () -> checkpointer.saveOnce(dump));
    }
  }

  /** Returns how long {@link #advance} has nothing to do; not positive during a round. */
  Duration freeFor() {
    if (dumps.frequency() != Dumps.Frequency.PERIODIC && !last) {
      return order.every();
    }
    return askedAt != null || !saving.isDone()
        ? Duration.ZERO
        : Duration.between(Instant.now(), held == null ? due.minus(lead) : due);
  }

  /** Takes the next step toward the last dump, and returns it once every host has set it aside. */
  Optional<Dump> finish() throws IOException, HostLostException {
    Instant now = Instant.now();
    if (!last) {
      last = true;
      askedAt = now;
      dumps.request(true);
    }
    return isSaving() ? Optional.empty() : obtain(now);
  }

  /** Returns the dump of a solver that obeyed the last request and ended, set aside likewise. */
  Optional<Dump> leftBehind() throws IOException, HostLostException {
    return cut(dumps.leftBehind(checkpointer::survey));
  }

  /** Returns the dump of a solver that has finished, set aside likewise. */
  Optional<Dump> atEnd() throws IOException, HostLostException {
    return cut(dumps.atEnd(checkpointer::survey));
  }

  private Optional<Dump> cut(Optional<Dump> dump) throws IOException, HostLostException {
    return dump.isPresent() && checkpointer.cut(dump.get()) ? dump : Optional.empty();
  }

  /** Waits for a copy that is under way. */
  void awaitSaved() {
    saving.join();
  }

  /** Throws what the last copy could not live with, such as a successor's manifest. */
  boolean isSaving() {
    if (saving.isDone()) {
      saving.join();
      return false;
    }
    return true;
  }

  /** Asks for a dump, once, and returns it when every host has set its part aside. */
  private Optional<Dump> obtain(Instant now) throws HostLostException {
    try {
      Instant asked = askedAt;
      if (asked == null) {
        dumps.request(last);
        asked = now;
        askedAt = now;
      }
      askRanks(now);
      Duration waited = Duration.between(asked, now);
      Optional<Dump> dump = dumps.poll(checkpointer::survey);
      if (dump.isEmpty()) {
        reportIfOverdue(now);
        return dump;
      }
      askedAt = null;
      lastDump = now;
      lead = Collections.min(List.of(waited, order.every().dividedBy(2)));
      return setAside(dump.get()) ? dump : Optional.empty();
    } catch (IOException e) {
      status.checkpointFailed();
      status.problem("No checkpoint could be taken. " + Disk.explain(e));
      askedAt = null;
      due = Slots.after(now, order);
      return Optional.empty();
    }
  }

  private boolean setAside(Dump dump) throws IOException, HostLostException {
    try {
      return checkpointer.cut(dump);
    } finally {
      dumps.release();
    }
  }

  /** Passes the request on once all hosts' ranks can take it, so that all get it or none. */
  private void askRanks(Instant now) throws IOException, HostLostException {
    Optional<RankRequest> request = dumps.pendingRequest();
    if (request.isEmpty() || now.isBefore(nextProbe)) {
      return;
    }
    nextProbe = now.plus(PROBE_PERIOD);
    try {
      if (gang.askAll(new Message.ProbeRanks(request.get()), Message.Ready.class).stream()
          .allMatch(Message.Ready::ready)) {
        gang.askAll(new Message.AskRanks(request.get()), Message.Done.class);
      }
    } catch (JobException | DamagedException e) {
      throw new IOException(e.getMessage(), e);
    }
  }

  /** The report is made early enough to be in the job's status within two intervals. */
  private void reportIfOverdue(Instant now) {
    if (now.isAfter(lastDump.plus(order.every().multipliedBy(7).dividedBy(4)))) {
      status.problem(
          "The solver has not written the dump that it was asked for, so its work is not being"
              + " saved. "
              + dumps.adviceWhenOverdue());
    }
  }
}
