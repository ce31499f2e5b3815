package io.nightgrid.launcher.dialect.lsdyna;

import io.nightgrid.common.Comparables;
import io.nightgrid.common.DaemonThreads;
import io.nightgrid.launcher.dialect.lsdyna.run.LsDynaJobContext;
import io.nightgrid.launcher.dialect.lsdyna.run.LsDynaProcessControl;
import java.io.IOException;
import java.nio.file.Path;
import java.time.Duration;
import java.util.Optional;
import java.util.concurrent.CompletableFuture;
import java.util.regex.MatchResult;

/**
 * Detects a run that LSTC's license server has queued because too few licenses are free. Such a run
 * would hold its hosts all night.
 */
final class LstcLicenseQueueMonitor {
  private static final String PROGRAM = "lstc_qrun";
  private static final String HEADING = "Queued Programs";
  private static final Duration FIRST_PAUSE = Duration.ofSeconds(5);
  private static final Duration LONGEST_PAUSE = Duration.ofMinutes(1);

  private final LsDynaJobContext job;
  private CompletableFuture<Boolean> answer = CompletableFuture.completedFuture(false);
  private Duration pause = Duration.ZERO;
  private long askedAt = System.nanoTime();

  LstcLicenseQueueMonitor(LsDynaJobContext job) {
    this.job = job;
  }

  /** Returns the server's last answer, and asks again in the background when it is time. */
  synchronized boolean isThisRunQueued() {
    boolean queued = answer.exceptionally(fault -> false).getNow(false);
    if (!queued && answer.isDone() && System.nanoTime() - askedAt >= pause.toNanos()) {
      // A run that has only just started may pass through the queue.
      answer = pause.isZero() ? answer : DaemonThreads.call("license-queue", this::ask);
      askedAt = System.nanoTime();
      pause = Comparables.min(pause.plus(FIRST_PAUSE), LONGEST_PAUSE);
    }
    return queued;
  }

  private boolean ask() throws IOException {
    if (LstcLicenseServerClient.usesAnsysServer(job)) {
      return false;
    }
    Optional<String> holder = new LstcLicenseServerClient(job).holder();
    String program = Path.of(job.settings().licenseRelease()).resolveSibling(PROGRAM).toString();
    return holder.isPresent()
        && new LsDynaProcessControl(job)
            .runHelper(program)
            .filter(list -> listsAsQueued(list, holder.get()))
            .isPresent();
  }

  /** The list cuts long host names short, and may add a domain to a short one. */
  static boolean listsAsQueued(String list, String holder) {
    int heading = list.indexOf(HEADING);
    return heading >= 0
        && LstcLicenseServerClient.HOLDER
            .matcher(list.substring(heading))
            .results()
            .map(MatchResult::group)
            .anyMatch(run -> holder.startsWith(run) || run.startsWith(holder + "."));
  }
}
