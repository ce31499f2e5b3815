package io.nightgrid.launcher.attempt.status;

import io.nightgrid.launcher.gang.GangCoordinator;
import io.nightgrid.launcher.gang.GangMessage;
import io.nightgrid.launcher.gang.HostLostException;
import io.nightgrid.launcher.rundirectory.DamagedCheckpointException;
import io.nightgrid.storage.job.JobSetupException;
import io.nightgrid.storage.job.PodLog;
import java.io.IOException;
import java.time.Duration;
import java.util.List;

/** Carries every host's notes for the user to the job's status and its logs. */
public final class UserNoteCollector {
  private static final Duration PERIOD = Duration.ofSeconds(5);

  private final GangCoordinator gang;
  private final AttemptStatusTracker status;
  private final LiveLogUploader log;
  private long next = System.nanoTime();

  public UserNoteCollector(GangCoordinator gang, AttemptStatusTracker status, LiveLogUploader log) {
    this.gang = gang;
    this.status = status;
    this.log = log;
  }

  public void collectIfDue() {
    if (System.nanoTime() - next >= 0) {
      next = System.nanoTime() + PERIOD.toNanos();
      collect();
    }
  }

  public void collect() {
    forward(PodLog.takeNotes());
    try {
      gang.askAll(new GangMessage.ReadNotes()).forEach(notes -> forward(notes.lines()));
    } catch (IOException | JobSetupException | DamagedCheckpointException | HostLostException e) {
      PodLog.info("The notes of other hosts are in their own logs: " + e.getMessage());
    }
  }

  private void forward(List<String> lines) {
    lines.stream().filter(status::addNote).forEach(log::addNote);
  }
}
