package io.nightgrid.scheduler.findings;

import io.nightgrid.scheduler.model.job.JobId;
import io.nightgrid.scheduler.model.plan.JobFindings;
import io.nightgrid.scheduler.model.site.SchedulerTimings;
import java.time.Instant;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.function.Function;
import org.jspecify.annotations.Nullable;

/**
 * What all jobs together, ended ones included, mean for the next plan.
 *
 * @param dependenciesMet by job, the keys of the dependencies that its status has yet to show as
 *     met. The next review takes them over, so they outlast the deletion of the job that met them.
 */
public record JobReview(JobFindings findings, Map<JobId, Set<String>> dependenciesMet) {
  public static final JobReview NONE = new JobReview(JobFindings.NONE, Map.of());

  /**
   * Returns the review that follows this one.
   *
   * @param startIdOf gives the present start of a host's agent, or null if it has none
   */
  public JobReview next(
      List<KnownJob> jobs,
      @Nullable String defaultSolver,
      Function<String, @Nullable String> startIdOf,
      SchedulerTimings timing,
      Instant now) {
    var dependencies = new DependencyResolver(jobs, dependenciesMet, now);
    var faults = new HostFaultTracker(jobs, defaultSolver, startIdOf, timing, now);
    var holds = new HashMap<>(dependencies.holds());
    holds.putAll(faults.blamed());
    return new JobReview(
        new JobFindings(holds, dependencies.nextInLine(), faults.avoided(), faults.faults()),
        dependencies.met());
  }
}
