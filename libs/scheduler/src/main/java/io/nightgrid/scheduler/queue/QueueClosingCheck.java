package io.nightgrid.scheduler.queue;

import io.nightgrid.scheduler.model.job.SchedulingDecision;
import io.nightgrid.scheduler.model.job.WaitReason;
import io.nightgrid.scheduler.model.site.JobTimeUsed;
import io.nightgrid.scheduler.model.site.QueueRules;
import java.time.Duration;
import java.time.Instant;
import java.util.Optional;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** Keeps a queue that is about to close from starting work that the closing would throw away. */
public final class QueueClosingCheck {
  private QueueClosingCheck() {}

  /** A job may start if it ends before its queue closes, or can save a useful run by then. */
  public static Optional<SchedulingDecision.Wait> reasonToWait(
      AdmittedJob job, @Nullable Duration minDuration, Instant now) {
    QueueRules queue = job.queue();
    Instant closes = queue.closesAt();
    if (closes == null) {
      return Optional.empty();
    }
    Optional<Duration> bound =
        job.checkpoints()
            ? Optional.ofNullable(minDuration)
            : queue.timeLeft(
                job.job().history().used(), JobTimeUsed.cpuRate(job.request().ranks(), 1));
    boolean inTime =
        Stream.concat(job.runTimeLeft().stream(), bound.stream())
            .anyMatch(needed -> !now.plus(needed).isAfter(closes));
    return inTime
        ? Optional.empty()
        : SchedulingDecision.Wait.because(
            WaitReason.QUEUE_CLOSING,
            "Queue %s is closed for maintenance from %s, and the job isn't known to end by then. It starts once the queue is open again."
                .formatted(queue.name(), closes));
  }
}
