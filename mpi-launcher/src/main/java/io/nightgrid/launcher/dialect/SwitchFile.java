package io.nightgrid.launcher.dialect;

import io.nightgrid.launcher.Disk;
import io.nightgrid.launcher.Threads;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.Optional;

/** The file that steers LS-DYNA. Rank 0 looks for it between time steps, and deletes it. */
final class SwitchFile {
  /** One line of progress may have been on its way when a switch was written. */
  private static final int STEPS_THAT_PROVE_WORK = 2;

  private final DynaRun job;
  private final DynaLogs logs;
  private final Path file;
  private String word = "";
  private long sentAt = System.nanoTime();
  private long stepsWhenSent;
  private boolean scripted;

  SwitchFile(DynaRun job, DynaLogs logs, Optional<String> jobId) {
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
  boolean offer(String next) throws IOException {
    if (isWaiting()) {
      return isIgnored() && runScript(next);
    }
    // An empty file means "stop", so the solver must never see it half written.
    Disk.replace(file, next + "\n");
    word = next;
    sentAt = System.nanoTime();
    stepsWhenSent = logs.said().steps();
    scripted = false;
    return true;
  }

  /** Passes a switch that is being ignored to the solver's own script, once. */
  void chase() {
    if (!scripted && isIgnored()) {
      scripted = runScript(word);
    }
  }

  private boolean runScript(String next) {
    Optional<Path> script =
        Optional.of(job.workDir().resolve(job.settings().switchScript()))
            .filter(Files::isRegularFile);
    if (script.isPresent()) {
      word = next;
      scripted = true;
      Threads.start("switch", () -> new DynaProcesses(job).run(script.get().toString(), next));
    }
    return script.isPresent();
  }

  boolean isWaiting() {
    return Files.exists(file);
  }

  /** Says whether the solver has got the last switch, one way or the other. */
  boolean wasDelivered() {
    return scripted || !isWaiting();
  }

  boolean isIgnored() {
    return isWaiting() && isOverdue();
  }

  /** Says whether the solver has had time to obey. One that reads its deck or is silent has not. */
  boolean isOverdue() {
    return System.nanoTime() - sentAt > DynaRun.time(job.settings().switchTimeout()).toNanos()
        && logs.said().steps() - stepsWhenSent >= STEPS_THAT_PROVE_WORK;
  }

  String name() {
    return String.valueOf(file.getFileName());
  }
}
