package io.nightgrid.core.scheduling;

import io.nightgrid.core.model.QueueRules;
import io.nightgrid.core.model.Usage;
import io.nightgrid.core.model.Verdict;
import io.nightgrid.core.model.WaitReason;
import java.time.Duration;
import java.time.Instant;
import java.util.Optional;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** Keeps a queue that is about to close from starting work that the closing would throw away. */
final class Maintenance {
  private Maintenance() {}

  /**
   * Lets a job start if it ends before its queue closes, or can save a useful run by then.
   *
   * @param stay the least time for which it needs hosts; null for as long as it takes
   */
  static Optional<Verdict.Wait> obstacle(Candidate job, @Nullable Duration stay, Instant now) {
    QueueRules queue = job.queue();
    Instant closes = queue.closesAt();
    if (closes == null) {
      return Optional.empty();
    }
    Optional<Duration> bound =
        job.checkpoints()
            ? Optional.ofNullable(stay)
            : queue.timeLeft(job.job().past().used(), Usage.cpuRate(job.demand().ranks(), 1));
    boolean inTime =
        Stream.concat(job.runTimeLeft().stream(), bound.stream())
            .anyMatch(needed -> !now.plus(needed).isAfter(closes));
    return inTime
        ? Optional.empty()
        : Optional.of(
            new Verdict.Wait(
                WaitReason.QUEUE_CLOSING,
                "Queue %s is closed for maintenance from %s, and the job isn't known to end by then. It starts once the queue is open again."
                    .formatted(queue.name(), closes)));
  }
}
