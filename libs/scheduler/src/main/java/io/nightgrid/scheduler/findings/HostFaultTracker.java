package io.nightgrid.scheduler.findings;

import io.nightgrid.common.Comparables;
import io.nightgrid.scheduler.lifecycle.state.ActiveAttempt;
import io.nightgrid.scheduler.lifecycle.state.AttemptTermination;
import io.nightgrid.scheduler.lifecycle.state.EndedAttempt;
import io.nightgrid.scheduler.lifecycle.state.HostFaultReport;
import io.nightgrid.scheduler.lifecycle.state.JobPhase;
import io.nightgrid.scheduler.lifecycle.state.TerminationReason;
import io.nightgrid.scheduler.model.job.AvoidedHosts;
import io.nightgrid.scheduler.model.job.HostLack;
import io.nightgrid.scheduler.model.job.JobId;
import io.nightgrid.scheduler.model.job.JobNeeds;
import io.nightgrid.scheduler.model.job.SchedulingDecision.Wait;
import io.nightgrid.scheduler.model.job.WaitReason;
import io.nightgrid.scheduler.model.plan.JobFindings;
import io.nightgrid.scheduler.model.site.SchedulerTimings;
import java.time.Duration;
import java.time.Instant;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.HashMap;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Optional;
import java.util.Set;
import java.util.TreeMap;
import java.util.TreeSet;
import java.util.function.Function;
import java.util.stream.Collectors;
import org.jspecify.annotations.Nullable;

/**
 * Decides, from the reports in jobs' statuses, whether a job or a host is at fault when an attempt
 * finds something missing.
 *
 * <p>The job is at fault if two hosts have told it so, and nothing shows that the thing exists.
 * Otherwise the host is avoided for a time that doubles with each report. Only the jobs of the
 * reporting namespace avoid it, because a job can forge its own report.
 */
final class HostFaultTracker {
  /** How long reports and good runs count. It spans the day between two nights. */
  static final Duration MEMORY = Duration.ofHours(24);

  private static final int MAX_DOUBLINGS = 5;

  /** After this many attempts without them, a job's own files count as deleted since it ran. */
  private static final int ATTEMPTS_WITHOUT_JOB_FILES = 3;

  private final List<KnownJob> jobs;
  private final @Nullable String defaultSolver;
  private final SchedulerTimings timing;
  private final Instant now;
  private final Map<JobId, List<HostFaultReport>> reports = new HashMap<>();
  private final Map<HostLack, Evidence> evidence = new HashMap<>();
  private final Map<HostAndNeed, List<CurrentReport>> currentReports = new HashMap<>();

  /** {@code startIdOf} gives the present start of a host's agent, or null if it has none. */
  HostFaultTracker(
      List<KnownJob> jobs,
      @Nullable String defaultSolver,
      Function<String, @Nullable String> startIdOf,
      SchedulerTimings timing,
      Instant now) {
    this.jobs = jobs;
    this.defaultSolver = defaultSolver;
    this.timing = timing;
    this.now = now;
    Instant oldest = now.minus(MEMORY);
    for (KnownJob job : jobs) {
      for (HostFaultReport report : job.state().markers().hostFaults()) {
        if (report.at().isAfter(oldest)) {
          reports.computeIfAbsent(job.id(), any -> new ArrayList<>()).add(report);
          Evidence found = evidence.computeIfAbsent(report.lack(), any -> new Evidence());
          if (report.othersHadIt()) {
            found.seenAt(report.at());
          }
        }
      }
    }
    if (!reports.isEmpty()) {
      jobs.forEach(this::addGoodRuns);
      jobs.forEach(job -> addCurrentReports(job, startIdOf));
    }
  }

  /** Returns the waiting jobs that are themselves at fault. */
  Map<JobId, Wait> blamed() {
    var blamed = new HashMap<JobId, Wait>();
    for (KnownJob job : jobs) {
      if (job.state().phase() == JobPhase.PENDING && reports.containsKey(job.id())) {
        blame(job).ifPresent(wait -> blamed.put(job.id(), wait));
      }
    }
    return blamed;
  }

  /** Returns the hosts that each waiting job must avoid, where there are any. */
  Map<JobId, AvoidedHosts> avoided() {
    var hosts = new HashMap<Need, Set<String>>();
    currentReports.forEach(
        (key, found) -> {
          if (now.isBefore(retryAt(found))) {
            hosts.computeIfAbsent(key.need(), any -> new HashSet<>()).add(key.host());
          }
        });
    var avoided = new HashMap<JobId, AvoidedHosts>();
    var shared = new HashMap<List<Need>, AvoidedHosts>();
    for (KnownJob job : hosts.isEmpty() ? List.<KnownJob>of() : jobs) {
      if (job.state().phase() == JobPhase.PENDING) {
        List<Need> needs =
            needsOf(job).possibleLacks().stream()
                .map(lack -> new Need(job.id().namespace(), lack))
                .filter(hosts::containsKey)
                .toList();
        if (!needs.isEmpty()) {
          avoided.put(job.id(), shared.computeIfAbsent(needs, any -> lacking(needs, hosts)));
        }
      }
    }
    return avoided;
  }

  /** Returns, by host, the faults that an administrator should look into. */
  Map<String, List<JobFindings.Fault>> faults() {
    var byHost = new HashMap<String, Map<String, JobFindings.Fault>>();
    currentReports.forEach(
        (key, found) -> {
          HostLack lack = key.need().lack();
          // What no host has been seen to have may be a typing error.
          boolean awaited =
              lack.kind() != HostLack.Kind.JOB_FILES
                  && found.stream().anyMatch(each -> !each.job().ended());
          if (evidenceOf(lack).exists() || awaited) {
            var fault = new JobFindings.Fault(lack.kind(), lack.describeInPublic(), retryAt(found));
            byHost
                .computeIfAbsent(key.host(), any -> new TreeMap<>())
                .merge(fault.lacks(), fault, (a, b) -> a.retryAt().isAfter(b.retryAt()) ? a : b);
          }
        });
    var faults = new HashMap<String, List<JobFindings.Fault>>();
    byHost.forEach((host, each) -> faults.put(host, List.copyOf(each.values())));
    return faults;
  }

  private Optional<Wait> blame(KnownJob job) {
    Optional<AttemptTermination> lastFault =
        job.state()
            .lastEnded()
            .map(EndedAttempt::end)
            .filter(end -> end.cause() == TerminationReason.HOST_FAULTY);
    // The last attempt's message has the details, so its host should be one of the two named.
    String lastHost = lastFault.map(AttemptTermination::host).orElse("");
    var lastHostFirst = new ArrayList<>(reports.getOrDefault(job.id(), List.of()));
    lastHostFirst.sort(Comparator.comparing(report -> !report.host().equals(lastHost)));

    var hostsByKind = new HashMap<HostLack.Kind, TreeSet<String>>();
    for (HostFaultReport report : lastHostFirst) {
      if (countsAgainst(job, report)) {
        TreeSet<String> hosts =
            hostsByKind.computeIfAbsent(report.lack().kind(), any -> new TreeSet<>());
        hosts.add(report.host());
        if (hosts.size() > 1) {
          String details = hosts.contains(lastHost) ? lastFault.orElseThrow().message() : "";
          return Wait.because(
              WaitReason.MISSING_ON_HOSTS,
              "Both %s and %s lack %s. %s"
                  .formatted(hosts.first(), hosts.last(), report.lack().describe(), details)
                  .strip());
        }
      }
    }
    return Optional.empty();
  }

  private boolean countsAgainst(KnownJob job, HostFaultReport report) {
    Evidence found = evidenceOf(report.lack());
    return switch (report.lack().kind()) {
      // All hosts agree while a file server is down.
      case FILE_SERVER -> false;
      case JOB_FILES ->
          !found.exists()
              || (report.at().isAfter(found.lastSeen)
                  && faultyAttemptsAfter(found.lastSeen, job) >= ATTEMPTS_WITHOUT_JOB_FILES);
      default -> !found.exists();
    };
  }

  private static long faultyAttemptsAfter(Instant start, KnownJob job) {
    return job.state().history().stream()
        .map(EndedAttempt::end)
        .filter(end -> end.cause() == TerminationReason.HOST_FAULTY && end.at().isAfter(start))
        .count();
  }

  private static AvoidedHosts lacking(List<Need> needs, Map<Need, Set<String>> hosts) {
    return new AvoidedHosts(
        needs.stream()
            .flatMap(need -> hosts.getOrDefault(need, Set.of()).stream())
            .collect(Collectors.toSet()),
        needs.stream().map(need -> need.lack().describe()).collect(Collectors.joining(" or ")));
  }

  /** A good run shows that what its job needs exists, and that its hosts had it at its start. */
  private void addGoodRuns(KnownJob job) {
    if (job.state().attemptCount() == 0) {
      return;
    }
    List<Evidence> concerned =
        needsOf(job).possibleLacks().stream().map(evidence::get).filter(Objects::nonNull).toList();
    for (Evidence each : concerned) {
      for (EndedAttempt past : job.state().history()) {
        if (ranItsProgram(past) && past.end().at().plus(MEMORY).isAfter(now)) {
          each.ran(past.hosts(), past.placedAt());
        }
      }
      ActiveAttempt active = job.state().attempt();
      if (active != null && runsItsProgram(active, job)) {
        each.ran(active.placement().hosts(), active.placedAt());
      }
    }
  }

  private boolean ranItsProgram(EndedAttempt past) {
    TerminationReason cause = past.end().cause();
    return switch (cause) {
      case FINISHED, ENDED_EARLY -> true;
      // These may have spent all their time waiting for a host.
      case HOST_FAULTY, HOST_LOST, START_TIMED_OUT, SETUP_FAILED, INTERRUPTED ->
          past.savedUpTo() != null;
      default -> past.savedUpTo() != null || past.end().at().isAfter(checkedBy(past.placedAt()));
    };
  }

  private boolean runsItsProgram(ActiveAttempt active, KnownJob job) {
    var checkpoint = job.state().work().checkpoint();
    return (checkpoint != null && checkpoint.attempt() == active.number())
        || (active.startedAt() != null
            && active.stop() == null
            && now.isAfter(checkedBy(active.placedAt())));
  }

  /** By then the pods have started, and the gang has formed or found what it lacks. */
  private Instant checkedBy(Instant placedAt) {
    return placedAt.plus(timing.startTimeout().multipliedBy(3));
  }

  private void addCurrentReports(KnownJob job, Function<String, @Nullable String> startIdOf) {
    for (HostFaultReport report : reports.getOrDefault(job.id(), List.of())) {
      Instant lastRun = evidenceOf(report.lack()).lastRun.getOrDefault(report.host(), Instant.MIN);
      if (lastRun.isBefore(report.at())
          && Objects.equals(report.agentStartId(), startIdOf.apply(report.host()))) {
        var key = new HostAndNeed(report.host(), new Need(job.id().namespace(), report.lack()));
        currentReports
            .computeIfAbsent(key, any -> new ArrayList<>())
            .add(new CurrentReport(job, report));
      }
    }
  }

  private Instant retryAt(List<CurrentReport> found) {
    Instant last = Instant.MIN;
    long count = 0;
    for (CurrentReport each : found) {
      last = Comparables.max(last, each.report().at());
      count += each.report().count();
    }
    return last.plus(timing.retryDelay().multipliedBy(1L << Math.min(count, MAX_DOUBLINGS)));
  }

  private Evidence evidenceOf(HostLack lack) {
    return Objects.requireNonNull(evidence.get(lack));
  }

  private JobNeeds needsOf(KnownJob job) {
    JobNeeds needs = job.needs();
    return needs.solver() == null && defaultSolver != null
        ? needs.withSolver(defaultSolver)
        : needs;
  }

  private record Need(String namespace, HostLack lack) {}

  private record HostAndNeed(String host, Need need) {}

  /** A report that neither a later run nor a restart of the host's agent has outdated. */
  private record CurrentReport(KnownJob job, HostFaultReport report) {}

  /** What speaks against the reports that one thing is missing. */
  private static final class Evidence {
    private final Map<String, Instant> lastRun = new HashMap<>();
    private Instant lastSeen = Instant.MIN;

    boolean exists() {
      return lastSeen.isAfter(Instant.MIN);
    }

    void seenAt(Instant time) {
      lastSeen = Comparables.max(lastSeen, time);
    }

    void ran(List<String> hosts, Instant placedAt) {
      seenAt(placedAt);
      hosts.forEach(host -> lastRun.merge(host, placedAt, Comparables::max));
    }
  }
}
