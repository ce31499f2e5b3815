package io.nightgrid.launcher.attempt;

import io.nightgrid.launcher.JobException;
import io.nightgrid.launcher.Log;
import io.nightgrid.launcher.checkpoint.DamagedException;
import io.nightgrid.launcher.gang.Gang;
import io.nightgrid.launcher.gang.HostLostException;
import io.nightgrid.launcher.gang.Message;
import java.io.IOException;
import java.time.Duration;
import java.util.List;

/** Carries every host's notes for the user to the job's status and its logs. */
final class NoteCollector {
  private static final Duration PERIOD = Duration.ofSeconds(5);

  private final Gang gang;
  private final Status status;
  private final LiveLog log;
  private long next = System.nanoTime();

  NoteCollector(Gang gang, Status status, LiveLog log) {
    this.gang = gang;
    this.status = status;
    this.log = log;
  }

  /** Collects them, unless it has just done so. */
  void collectIfDue() {
    if (System.nanoTime() - next >= 0) {
      next = System.nanoTime() + PERIOD.toNanos();
      collect();
    }
  }

  void collect() {
    pass(Log.takeNotes());
    try {
      gang.askAll(new Message.ReadNotes(), Message.Notes.class)
          .forEach(notes -> pass(notes.lines()));
    } catch (IOException | JobException | DamagedException | HostLostException e) {
      Log.say("The notes of other hosts are in their own logs: " + e.getMessage());
    }
  }

  private void pass(List<String> lines) {
    lines.stream().filter(status::note).forEach(log::addNote);
  }
}
