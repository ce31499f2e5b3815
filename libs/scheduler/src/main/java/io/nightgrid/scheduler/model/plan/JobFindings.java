package io.nightgrid.scheduler.model.plan;

import io.nightgrid.scheduler.model.job.AvoidedHosts;
import io.nightgrid.scheduler.model.job.HostLack;
import io.nightgrid.scheduler.model.job.JobId;
import io.nightgrid.scheduler.model.job.SchedulingDecision;
import java.time.Instant;
import java.util.List;
import java.util.Map;
import java.util.Set;

/**
 * What follows for waiting jobs from other jobs, including those that have ended.
 *
 * @param holds the jobs that are offered no hosts, and why
 * @param nextInLine those of {@code holds} that wait only for jobs that are free to run
 * @param avoided the hosts that a job is kept from, where there are any
 * @param hostFaults by host, what it is thought to lack, in phrases that anybody may read
 */
public record JobFindings(
    Map<JobId, SchedulingDecision.Wait> holds,
    Set<JobId> nextInLine,
    Map<JobId, AvoidedHosts> avoided,
    Map<String, List<Fault>> hostFaults) {
  public static final JobFindings NONE = new JobFindings(Map.of(), Set.of(), Map.of(), Map.of());

  /**
   * One thing that a host lacks. A job that needs it is given the host again from {@code retryAt}.
   */
  public record Fault(HostLack.Kind kind, String lacks, Instant retryAt) {}
}
