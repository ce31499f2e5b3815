package io.nightgrid.launcher.attempt;

import io.nightgrid.launcher.Disk;
import io.nightgrid.launcher.JobException;
import io.nightgrid.launcher.Log;
import io.nightgrid.launcher.checkpoint.DamagedException;
import io.nightgrid.launcher.checkpoint.History;
import io.nightgrid.launcher.checkpoint.Journal;
import io.nightgrid.launcher.checkpoint.Manifest;
import io.nightgrid.launcher.checkpoint.Setup;
import io.nightgrid.launcher.checkpoint.Snapshot;
import io.nightgrid.launcher.checkpoint.SupersededException;
import io.nightgrid.launcher.dialect.Dump;
import io.nightgrid.launcher.gang.Gang;
import io.nightgrid.launcher.gang.HostLostException;
import io.nightgrid.launcher.gang.Message;
import java.io.IOException;
import java.time.Duration;
import java.util.List;
import org.jspecify.annotations.Nullable;

/** The leader's side of restoring and saving the run directories of all hosts as one. */
final class Checkpointer {
  private final Gang gang;
  private final Journal journal;
  private final Status status;

  Checkpointer(Gang gang, Journal journal, Status status) {
    this.gang = gang;
    this.journal = journal;
    this.status = status;
  }

  /** Readies every host from the newest checkpoint that is sound, or else from the inputs. */
  void restore(History history, Setup setup)
      throws IOException, JobException, DamagedException, HostLostException {
    for (Manifest checkpoint : history.checkpoints()) {
      setup.checkResumes(checkpoint);
      try {
        gang.askAll(new Message.Prepare(checkpoint), Message.Done.class);
      } catch (DamagedException e) {
        status.problem(
            "Checkpoint %d can't be used: %s.".formatted(checkpoint.number(), e.getMessage()));
        continue;
      }
      journal.resumedFrom(checkpoint);
      status.restored(checkpoint.report());
      Log.say(
          "Resuming from checkpoint %d, at %s."
              .formatted(checkpoint.number(), checkpoint.report().position()));
      return;
    }
    status.restored(null);
    gang.askAll(new Message.Prepare(null), Message.Done.class);
    Log.say("Starting from the beginning.");
  }

  /** Has every host list its files, and says whether the dump was whole on all of them. */
  boolean cut(@Nullable Dump dump)
      throws IOException, JobException, DamagedException, HostLostException {
    return gang.askAll(new Message.CutAt(dump), Message.Whole.class).stream()
        .allMatch(Message.Whole::whole);
  }

  /** Copies what was listed to the store, and commits it. */
  Manifest commit(Manifest.Kind kind, @Nullable Dump dump)
      throws IOException, JobException, DamagedException, HostLostException, SupersededException {
    long start = System.nanoTime();
    var request = new Message.Upload(journal.nextNumber(), journal.base());
    List<Snapshot> parts =
        gang.askAll(request, Message.Uploaded.class).stream()
            .map(Message.Uploaded::snapshot)
            .toList();
    Duration took = Duration.ofNanos(System.nanoTime() - start);
    Manifest manifest = journal.commit(kind, dump, Snapshot.merge(parts), took);
    if (dump != null) {
      status.latest(manifest.report());
      Log.say("Committed checkpoint %d, at %s.".formatted(manifest.number(), dump.position()));
    }
    try {
      journal.prune();
    } catch (IOException e) {
      status.problem("Old checkpoints could not be removed: " + Disk.explain(e));
    }
    return manifest;
  }
}
