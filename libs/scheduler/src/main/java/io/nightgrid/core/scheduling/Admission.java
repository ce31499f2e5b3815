package io.nightgrid.core.scheduling;

import static java.util.Objects.requireNonNull;

import io.nightgrid.core.model.Demand;
import io.nightgrid.core.model.Grant;
import io.nightgrid.core.model.JobId;
import io.nightgrid.core.model.Licenses;
import io.nightgrid.core.model.QueueChoice;
import io.nightgrid.core.model.QueueRules;
import io.nightgrid.core.model.SolverRules;
import io.nightgrid.core.model.Usage;
import io.nightgrid.core.model.Verdict;
import io.nightgrid.core.model.WaitReason;
import io.nightgrid.core.model.WaitingJob;
import io.nightgrid.core.model.Words;
import io.nightgrid.protocol.order.JobOrder.Checkpointing.Mode;
import io.nightgrid.protocol.order.SolverCapabilities;
import java.time.Duration;
import java.time.Instant;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.function.BiConsumer;
import org.jspecify.annotations.Nullable;

/** What must hold before a job is offered any host. */
final class Admission {
  private final Snapshot.Site site;
  private final Instant now;

  /** Jobs share equal demands, which makes each later look-up by demand cheap. */
  private final Map<Demand, Demand> demands = new HashMap<>();

  Admission(Snapshot.Site site, Instant now) {
    this.site = site;
    this.now = now;
  }

  /** Returns the jobs that may be offered hosts, and tells what holds back each of the others. */
  List<Candidate> admit(List<WaitingJob> jobs, BiConsumer<JobId, Verdict> heldBack) {
    var admitted = new ArrayList<Candidate>(jobs.size());
    var refusals = new Refusals(jobs, this::solverOf, now);
    for (WaitingJob job : jobs) {
      Optional<QueueRules> queue = QueueChoice.of(site.queues(), job);
      missingSolver(job)
          .or(() -> invalidSolver(job))
          .or(() -> missingGrant(job))
          .or(() -> queue.isEmpty() ? missingQueue(job) : limit(job, queue.get()))
          .or(() -> backOff(job))
          .or(() -> refusals.obstacle(job))
          .ifPresentOrElse(
              wait -> heldBack.accept(job.id(), wait),
              () -> admitted.add(candidate(job, queue.orElseThrow())));
    }
    return admitted;
  }

  /** A job that has had an attempt has its Solver, so the default is needed only once it exists. */
  private String solverOf(WaitingJob job) {
    return job.solver() != null ? job.solver() : site.defaultSolvers().get(0);
  }

  private Candidate candidate(WaitingJob job, QueueRules queue) {
    String name = solverOf(job);
    SolverRules solver = requireNonNull(site.solvers().get(name));
    String type = job.past().machineType();
    Licenses perRank = solver.licensesPerRank();
    return new Candidate(
        job,
        name,
        demands.computeIfAbsent(
            solver.pinMachineType() && type != null ? job.demand().pinnedTo(type) : job.demand(),
            first -> first),
        queue,
        whyNoCheckpoint(job, solver.capabilities()),
        perRank == null ? null : perRank.times(job.demand().ranks()));
  }

  private static @Nullable String whyNoCheckpoint(WaitingJob job, SolverCapabilities solver) {
    Mode mode = job.wish().checkpointMode();
    if (solver.resumes(mode)) {
      return job.past().whyNoCheckpoint();
    }
    if (mode == Mode.NONE) {
      return "Its spec.checkpoint.mode is None.";
    }
    return solver.resumes(Mode.SELF)
        ? "Its Solver takes no checkpoints; if the job saves its own state, set spec.checkpoint.mode to Self."
        : "Its Solver takes no checkpoints.";
  }

  private Optional<Verdict.Wait> invalidSolver(WaitingJob job) {
    String name = solverOf(job);
    String problem = requireNonNull(site.solvers().get(name)).problem();
    return problem == null
        ? Optional.empty()
        : waitFor(
            WaitReason.SOLVER_MISSING,
            "Solver %s can't be used until an administrator has corrected it. %s"
                .formatted(name, problem));
  }

  private static Optional<Verdict.Wait> missingQueue(WaitingJob job) {
    return waitFor(
        WaitReason.QUEUE_MISSING,
        "There is no JobQueue named %s. Change spec.queueName, or ask an administrator to add the queue."
            .formatted(job.wish().queue()));
  }

  private static Optional<Verdict.Wait> limit(WaitingJob job, QueueRules queue) {
    if (!queue.readable()) {
      return waitFor(
          WaitReason.QUEUE_MISSING,
          "JobQueue %s can't be read, so its limits aren't known. Ask an administrator to correct it, or to upgrade the operator."
              .formatted(queue.name()));
    }
    Usage used = job.past().used();
    return reached(queue, "run time", queue.maxRunTime(), used.runTime())
        .or(() -> reached(queue, "CPU time", queue.maxCpuTime(), used.cpuTime()));
  }

  private static Optional<Verdict.Wait> reached(
      QueueRules queue, String what, @Nullable Duration limit, Duration used) {
    return limit == null || used.compareTo(limit) < 0
        ? Optional.empty()
        : waitFor(
            WaitReason.LIMIT_REACHED,
            "The job has used the %s of %s that queue %s allows. To go on, set spec.queueName to a longer queue."
                .formatted(Words.of(limit), what, queue.name()));
  }

  private Optional<Verdict.Wait> missingSolver(WaitingJob job) {
    if (job.solver() != null) {
      return site.solvers().containsKey(job.solver())
          ? Optional.empty()
          : waitFor(
              WaitReason.SOLVER_MISSING,
              "There is no Solver named %s. The job starts once an administrator has added it."
                  .formatted(job.solver()));
    }
    if (site.defaultSolvers().size() == 1) {
      return Optional.empty();
    }
    return waitFor(
        WaitReason.SOLVER_MISSING,
        "The job names no Solver, and %s marked as the default. Submit it with spec.solverName, or ask an administrator to mark exactly one."
            .formatted(site.defaultSolvers().isEmpty() ? "none is" : "several are"));
  }

  private Optional<Verdict.Wait> missingGrant(WaitingJob job) {
    String namespace = job.id().namespace();
    Grant grant = site.grants().getOrDefault(namespace, Grant.NONE);
    if (grant.problem() != null) {
      return waitFor(
          WaitReason.NOT_GRANTED,
          "The grant of namespace %s can't be read: %s. Ask an administrator to correct its annotations %s and %s."
              .formatted(namespace, grant.problem(), Grant.USERS, Grant.GROUPS));
    }
    if (!grant.users().contains(job.runAs().user())) {
      return notGranted(namespace, "user", job.runAs().user(), Grant.USERS);
    }
    if (!grant.groups().contains(job.runAs().group())) {
      return notGranted(namespace, "group", job.runAs().group(), Grant.GROUPS);
    }
    return Optional.empty();
  }

  private Optional<Verdict.Wait> backOff(WaitingJob job) {
    WaitingJob.BackOff backOff = job.past().backOff();
    return backOff == null || !now.isBefore(backOff.until())
        ? Optional.empty()
        : waitFor(
            backOff.reason(),
            "Attempt %d %s, and the job tries again from %s. %s"
                .formatted(
                    job.past().attempts(),
                    backOff.reason() == WaitReason.LICENSE_DENIED
                        ? "was denied a licence"
                        : "saved no work",
                    backOff.until(),
                    backOff.message()));
  }

  private static Optional<Verdict.Wait> notGranted(
      String namespace, String kind, long id, String annotation) {
    return waitFor(
        WaitReason.NOT_GRANTED,
        "Jobs in namespace %s may not run as %s %d. Ask an administrator to add it to the namespace's annotation %s."
            .formatted(namespace, kind, id, annotation));
  }

  private static Optional<Verdict.Wait> waitFor(WaitReason reason, String message) {
    return Optional.of(new Verdict.Wait(reason, message));
  }
}
