package io.nightgrid.launcher.dialect.lsdyna.dump;

import io.nightgrid.common.AtomicFiles;
import io.nightgrid.common.DurationParser;
import io.nightgrid.launcher.dialect.lsdyna.run.LsDynaFileNames;
import io.nightgrid.launcher.dialect.lsdyna.run.LsDynaJobContext;
import io.nightgrid.launcher.dialect.lsdyna.run.LsDynaLogMonitor;
import io.nightgrid.launcher.dialect.lsdyna.run.LsDynaProcessControl;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Duration;
import java.util.Optional;
import org.jspecify.annotations.Nullable;

/** The file that steers LS-DYNA. Rank 0 looks for it between time steps, and deletes it. */
final class LsDynaSwitchFile {

  /** One line of progress may have been on its way when a switch was written. */
  private static final int MIN_STEPS_BEFORE_OVERDUE = 2;

  private final LsDynaJobContext job;
  private final LsDynaLogMonitor logs;
  private final Path file;
  private String lastSwitch = "";
  private Moment written = new Moment(System.nanoTime(), 0);
  private @Nullable Moment signaled;

  /** When a switch was sent, by the clock and by the solver's lines of progress. */
  private record Moment(long nanos, long steps) {}

  LsDynaSwitchFile(LsDynaJobContext job, LsDynaLogMonitor logs, Optional<String> jobId) {
    this.job = job;
    this.logs = logs;
    String prefix =
        jobId.filter(id -> job.settings().switchFileHasJobId()).map(id -> id + ".").orElse("");
    this.file = job.workDir().resolve(prefix + job.settings().switchFile());
  }

  /**
   * Sends a switch, and says whether it could. One that is still waiting is never replaced: the
   * solver may have read it, and would delete the new one unread.
   */
  boolean trySend(String next) throws IOException {
    if (isWaiting()) {
      return isIgnored() && signal(next);
    }
    // An empty file means "stop", so the solver must never see it half written.
    AtomicFiles.write(file, next + "\n");
    lastSwitch = next;
    written = now();
    signaled = null;
    return true;
  }

  /** Sends an ignored switch again by signal, once. */
  void signalIfIgnored() throws IOException {
    if (signaled == null && isIgnored()) {
      signal(lastSwitch);
    }
  }

  /**
   * Does what the solver's bg_switch script does, which would need a remote shell. SIGINT would
   * kill a solver that has no such script.
   */
  private boolean signal(String next) throws IOException {
    var processes = new LsDynaProcessControl(job);
    Optional<ProcessHandle> rank =
        Files.isRegularFile(job.workDir().resolve(job.settings().switchScript()))
            ? processes.firstRank()
            : Optional.empty();
    if (rank.isPresent()) {
      AtomicFiles.write(job.workDir().resolve(LsDynaFileNames.SIGNAL_FILE), next + "\n");
      processes.interrupt(rank.get());
      lastSwitch = next;
      signaled = now();
    }
    return rank.isPresent();
  }

  boolean isWaiting() {
    return Files.exists(file);
  }

  /** Says whether the solver has got the last switch, and has not yet had its time to obey. */
  boolean isBeingObeyed() {
    return signaled == null ? !isWaiting() && !isOverdue() : !isOverdue(signaled);
  }

  boolean isIgnored() {
    return isWaiting() && isOverdue();
  }

  /** Says whether the solver has had time to obey. One that reads its deck or is silent has not. */
  boolean isOverdue() {
    return isOverdue(written);
  }

  private boolean isOverdue(Moment sent) {
    Moment now = now();
    Duration timeout = DurationParser.parse(job.settings().switchTimeout());
    return now.nanos() - sent.nanos() > timeout.toNanos()
        && now.steps() - sent.steps() >= MIN_STEPS_BEFORE_OVERDUE;
  }

  private Moment now() {
    return new Moment(System.nanoTime(), logs.recentSummary().steps());
  }

  String name() {
    return String.valueOf(file.getFileName());
  }
}
