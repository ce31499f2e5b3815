package io.nightgrid.scheduler.completion;

import io.nightgrid.common.Comparables;
import io.nightgrid.scheduler.model.job.JobId;
import java.time.Duration;
import java.time.Instant;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.HashMap;
import java.util.HashSet;
import java.util.List;
import java.util.Optional;
import org.jspecify.annotations.Nullable;

/**
 * What is due for jobs that have ended: first a notification, then deletion. The jobs of a sweep
 * share one notification, and none is deleted until all have ended.
 *
 * @param notifications oldest first
 */
public record CompletionActions(List<Notification> notifications, List<Job> expired) {
  /** A sweep that still lacks jobs this long after its newest was submitted will get no more. */
  public static final Duration SWEEP_SUBMISSION_TIMEOUT = Duration.ofMinutes(10);

  /** Notifications are due for {@code retryPeriod} after an end. It is null with no webhook. */
  public static CompletionActions of(List<Job> jobs, @Nullable Duration retryPeriod, Instant now) {
    var sweeps = new HashMap<Name, List<Job>>();
    var awaited = new HashSet<Name>();
    var awaitedSweeps = new HashSet<Name>();
    var ends = new ArrayList<Notification>();
    for (Job job : jobs) {
      String namespace = job.id().namespace();
      if (job.sweep() != null) {
        var sweep = new Name(namespace, job.sweep().name());
        sweeps.computeIfAbsent(sweep, name -> new ArrayList<>()).add(job);
      } else {
        end(null, List.of(job)).ifPresent(ends::add);
      }
      if (job.finishedAt() == null) {
        job.awaitedJobs().forEach(name -> awaited.add(new Name(namespace, name)));
        job.awaitedSweeps().forEach(name -> awaitedSweeps.add(new Name(namespace, name)));
      }
    }
    sweeps.forEach((name, members) -> end(name.name(), members).ifPresent(ends::add));

    var notifications = new ArrayList<Notification>();
    var expired = new ArrayList<Job>();
    for (Notification end : ends) {
      boolean pending =
          retryPeriod != null
              && now.isBefore(end.at().plus(retryPeriod))
              && !end.jobs().stream().allMatch(Job::notified);
      if (!pending) {
        boolean kept =
            end.sweep() != null && awaitedSweeps.contains(new Name(end.namespace(), end.sweep()));
        end.jobs().stream()
            .filter(job -> !kept && job.expired(now))
            .filter(job -> !awaited.contains(new Name(job.id().namespace(), job.id().name())))
            .forEach(expired::add);
      } else if (end.jobs().stream().allMatch(job -> complete(job, end.jobs().size()))
          || end.jobs().stream()
              .allMatch(job -> job.submitted().plus(SWEEP_SUBMISSION_TIMEOUT).isBefore(now))) {
        notifications.add(end);
      }
    }
    notifications.sort(Comparator.comparing(Notification::at));
    return new CompletionActions(notifications, expired);
  }

  private static Optional<Notification> end(@Nullable String sweep, List<Job> jobs) {
    Instant last = Instant.MIN;
    for (Job job : jobs) {
      if (job.finishedAt() == null) {
        return Optional.empty();
      }
      last = Comparables.max(last, job.finishedAt());
    }
    return Optional.of(new Notification(sweep, jobs, last));
  }

  private static boolean complete(Job job, int present) {
    return job.sweep() == null || job.sweep().size() <= present;
  }

  /**
   * One version of a job.
   *
   * @param finishedAt null unless the job has ended and has no retry pending
   * @param timeToLive null to keep the job
   * @param notified whether the notification of this end has been delivered
   * @param awaitedJobs the jobs whose end or dump this one still waits for, which are kept
   * @param awaitedSweeps likewise
   */
  public record Job(
      JobId id,
      String version,
      Instant submitted,
      @Nullable Instant finishedAt,
      @Nullable Duration timeToLive,
      boolean notified,
      @Nullable Sweep sweep,
      List<String> awaitedJobs,
      List<String> awaitedSweeps) {

    boolean expired(Instant now) {
      return finishedAt != null && timeToLive != null && !now.isBefore(finishedAt.plus(timeToLive));
    }
  }

  /** A sweep, and the fewest jobs that it is known to have. */
  public record Sweep(String name, int size) {}

  /** The end of all jobs of a sweep, or of a single job if {@code sweep} is null. */
  public record Notification(@Nullable String sweep, List<Job> jobs, Instant at) {
    public String namespace() {
      return jobs.get(0).id().namespace();
    }

    /** Returns an ID that is the same for every delivery of this notification. */
    public String id() {
      return (sweep == null ? jobs.get(0).id().uid() : namespace() + "/" + sweep) + "@" + at;
    }
  }

  private record Name(String namespace, String name) {}
}
