package io.nightgrid.scheduler.queue;

import io.nightgrid.scheduler.model.job.SchedulingDecision;
import io.nightgrid.scheduler.model.job.WaitReason;
import io.nightgrid.scheduler.model.job.WaitingJob;
import java.time.Instant;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.function.Function;

/**
 * Extends one job's back-off to the jobs of its namespace that would be refused for the same
 * reason, so that they don't each take and release hosts. Smaller jobs may still fit, and a
 * policy's refusal may concern only the one job, so neither case is extended. Other namespaces are
 * unaffected, because a job can cause its own denial.
 */
final class NamespaceBackoff {
  /** The API server marks an exhausted ResourceQuota only by this text, with no code of its own. */
  private static final String QUOTA = "exceeded quota";

  private static final SchedulingDecision.Wait OVER_QUOTA =
      new SchedulingDecision.Wait(
          WaitReason.PODS_REFUSED,
          "The namespace's quota has just refused the pods of a job that is no larger. This one is tried when that one is.");
  private static final SchedulingDecision.Wait NO_LICENSE =
      new SchedulingDecision.Wait(
          WaitReason.LICENSE_DENIED,
          "A job of this namespace and Solver that is no larger has just been denied a licence. This one is tried when that one is.");

  private final Map<String, Integer> ranksOverQuota = new HashMap<>();
  private final Map<Licensee, Integer> ranksDenied = new HashMap<>();
  private final Function<WaitingJob, String> solverOf;

  NamespaceBackoff(List<WaitingJob> jobs, Function<WaitingJob, String> solverOf, Instant now) {
    this.solverOf = solverOf;
    for (WaitingJob job : jobs) {
      WaitingJob.BackOff backOff = job.history().backOff();
      if (backOff == null || !now.isBefore(backOff.until())) {
        continue;
      }
      if (backOff.reason() == WaitReason.LICENSE_DENIED) {
        ranksDenied.merge(licensee(job), job.request().ranks(), Math::min);
      } else if (backOff.reason() == WaitReason.PODS_REFUSED && backOff.message().contains(QUOTA)) {
        ranksOverQuota.merge(job.id().namespace(), job.request().ranks(), Math::min);
      }
    }
  }

  Optional<SchedulingDecision.Wait> reasonToWait(WaitingJob job) {
    int ranks = job.request().ranks();
    if (ranks >= ranksOverQuota.getOrDefault(job.id().namespace(), Integer.MAX_VALUE)) {
      return Optional.of(OVER_QUOTA);
    }
    return !ranksDenied.isEmpty()
            && ranks >= ranksDenied.getOrDefault(licensee(job), Integer.MAX_VALUE)
        ? Optional.of(NO_LICENSE)
        : Optional.empty();
  }

  private Licensee licensee(WaitingJob job) {
    return new Licensee(job.id().namespace(), solverOf.apply(job));
  }

  private record Licensee(String namespace, String solver) {}
}
