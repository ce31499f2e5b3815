package io.nightgrid.scheduler.model.job;

import io.nightgrid.scheduler.model.site.QueueRules;
import java.time.Duration;
import java.util.Comparator;
import java.util.List;
import java.util.Locale;
import java.util.Optional;
import java.util.function.Predicate;
import org.jspecify.annotations.Nullable;

/** Chooses a job's queue. The CLI and the grid gateway use the same rules as the scheduler. */
public final class QueueChoice {
  private static final Comparator<@Nullable Duration> UNLIMITED_LAST =
      Comparator.nullsLast(Comparator.naturalOrder());
  private static final Comparator<QueueRules> BY_CPU_TIME =
      Comparator.comparing(QueueRules::maxCpuTime, UNLIMITED_LAST);
  private static final Comparator<QueueRules> BY_RUN_TIME =
      Comparator.comparing(QueueRules::maxRunTime, UNLIMITED_LAST);
  private static final Comparator<QueueRules> SHORTEST_FIRST =
      BY_CPU_TIME.thenComparing(BY_RUN_TIME).thenComparing(QueueRules::name);
  private static final Comparator<QueueRules> MOST_CPU_TIME_FIRST =
      BY_CPU_TIME.thenComparing(BY_RUN_TIME).reversed().thenComparing(QueueRules::name);
  private static final Comparator<QueueRules> MOST_RUN_TIME_FIRST =
      BY_RUN_TIME.reversed().thenComparing(MOST_CPU_TIME_FIRST);

  private QueueChoice() {}

  /**
   * Returns the queue that a job waits in, or nothing if the job names a queue that doesn't exist.
   * An unreadable queue is chosen only by name, or if there is no other.
   */
  public static Optional<QueueRules> of(List<QueueRules> queues, WaitingJob job) {
    WaitingJob.SchedulingOptions options = job.options();
    if (options.queue() != null) {
      return named(queues, options.queue());
    }
    if (queues.isEmpty()) {
      return Optional.of(QueueRules.UNLIMITED);
    }
    Duration cpuTime = cpuTime(options.cpuTime(), options.runTime(), job.request().ranks());
    List<QueueRules> readable = queues.stream().filter(QueueRules::readable).toList();
    return fitting(readable.isEmpty() ? queues : readable, cpuTime, options.runTime());
  }

  /**
   * Returns the CPU time by which a job's queue is chosen: the stated one, or else its run time
   * multiplied by its ranks. Ranks spin while they wait, so a job uses all its cores all the time.
   */
  public static @Nullable Duration cpuTime(
      @Nullable Duration stated, @Nullable Duration runTime, int ranks) {
    return stated != null || runTime == null ? stated : runTime.multipliedBy(ranks);
  }

  /** Finds a queue by a name as LSF would spell it: {@code Grid_1nd} finds {@code grid-1nd}. */
  public static Optional<QueueRules> named(List<QueueRules> queues, String name) {
    String wanted = name.toLowerCase(Locale.ROOT).replace('_', '-');
    return queues.stream().filter(queue -> queue.name().equals(wanted)).findFirst();
  }

  /**
   * Among the queues with enough CPU time, chooses the shortest with enough run time, or else the
   * largest. A job that states neither time gets the largest. Names break ties.
   *
   * @return nothing only if there is no queue
   */
  public static Optional<QueueRules> fitting(
      List<QueueRules> queues, @Nullable Duration cpuTime, @Nullable Duration runTime) {
    if (cpuTime == null && runTime == null) {
      return queues.stream().min(MOST_CPU_TIME_FIRST);
    }
    Predicate<QueueRules> enoughCpu = queue -> allows(queue.maxCpuTime(), cpuTime);
    return queues.stream()
        .filter(queue -> enoughCpu.test(queue) && allows(queue.maxRunTime(), runTime))
        .min(SHORTEST_FIRST)
        .or(() -> queues.stream().filter(enoughCpu).min(MOST_RUN_TIME_FIRST))
        .or(() -> queues.stream().min(MOST_CPU_TIME_FIRST));
  }

  private static boolean allows(@Nullable Duration limit, @Nullable Duration wanted) {
    return limit == null || wanted == null || limit.compareTo(wanted) >= 0;
  }
}
