package io.nightgrid.scheduler.lifecycle;

import static java.util.Objects.requireNonNull;

import io.nightgrid.protocol.report.AttemptOutcome;
import io.nightgrid.protocol.report.EvictionReason;
import io.nightgrid.protocol.report.HostFault;
import io.nightgrid.scheduler.lifecycle.state.HostFaultReport;
import io.nightgrid.scheduler.lifecycle.state.JobState;
import io.nightgrid.scheduler.model.job.HostLack;
import io.nightgrid.scheduler.model.job.JobNeeds;
import java.time.Instant;
import java.util.ArrayList;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Objects;
import java.util.function.Predicate;

/** Notes in a job's state what the hosts of an attempt lacked. */
final class HostFaultRecorder {
  /** A status must stay small, and the latest reports are those that keep a job off hosts. */
  private static final int REPORTS_KEPT = 300;

  private HostFaultRecorder() {}

  /**
   * Returns the state of a job whose attempt on these hosts has just ended as {@code HostFaulty}.
   */
  static JobState record(
      JobState state, List<String> hosts, GangPodSet gang, JobObservation observed, Instant now) {
    JobNeeds needs = observed.needs().withSolver(requireNonNull(state.work().solver()));
    var found = new LinkedHashMap<String, HostLack>();
    for (HostFault fault : gang.outcome().map(AttemptOutcome::hostFaults).orElse(List.of())) {
      HostLack lack = lack(fault, needs);
      fault.hosts().stream()
          .filter(index -> index >= 0 && index < hosts.size())
          .forEach(index -> found.putIfAbsent(hosts.get(index), lack));
    }
    gang.pods().stream()
        .filter(pod -> pod.eviction() == EvictionReason.SETUP_FAILED)
        .forEach(pod -> found.put(pod.id().host(), needs.launcher()));

    var reports = new ArrayList<>(state.markers().hostFaults());
    for (var each : found.entrySet()) {
      String startId = observed.agentStartIds().get(each.getKey());
      Predicate<HostFaultReport> same =
          report -> report.host().equals(each.getKey()) && report.lack().equals(each.getValue());
      int before =
          reports.stream()
              .filter(same.and(report -> Objects.equals(report.agentStartId(), startId)))
              .mapToInt(HostFaultReport::count)
              .sum();
      boolean leaderHadIt = gang.outcome().isPresent() && !found.containsKey(hosts.get(0));
      reports.removeIf(same);
      reports.add(
          new HostFaultReport(
              each.getKey(), each.getValue(), now, before + 1, startId, leaderHadIt));
    }
    int dropped = Math.max(0, reports.size() - REPORTS_KEPT);
    return state.with(state.markers().withHostFaults(reports.subList(dropped, reports.size())));
  }

  /** The report comes from a process of the job's user, so it may name only the job's own path. */
  private static HostLack lack(HostFault fault, JobNeeds needs) {
    return switch (fault.missing()) {
      case SOLVER, MPI -> new HostLack(HostLack.Kind.SOLVER, requireNonNull(needs.solver()));
      case JOB_FILE -> needs.jobFiles();
      case FILE_SERVER -> needs.fileServer();
      case FOLDER ->
          needs.possibleLacks().stream()
              .filter(lack -> lack.kind() == HostLack.Kind.FOLDER)
              .filter(lack -> lack.subject().equals(fault.path()))
              .findFirst()
              .orElse(needs.jobFiles());
    };
  }
}
