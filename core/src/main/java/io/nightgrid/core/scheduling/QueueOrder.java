package io.nightgrid.core.scheduling;

import io.nightgrid.core.model.WaitingJob;
import java.util.Comparator;
import java.util.List;

/** The order in which waiting jobs are offered hosts. */
final class QueueOrder {
  private static final Comparator<WaitingJob> ORDER =
      Comparator.comparing((WaitingJob job) -> !job.sentBack())
          .thenComparing(WaitingJob::submitted)
          .thenComparing(job -> job.id().namespace())
          .thenComparing(job -> job.id().name());

  private QueueOrder() {}

  /** Jobs that were sent back come first, then the oldest. Names settle ties within a second. */
  static List<WaitingJob> of(List<WaitingJob> waiting) {
    return waiting.stream().sorted(ORDER).toList();
  }
}
