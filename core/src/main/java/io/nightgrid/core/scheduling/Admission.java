package io.nightgrid.core.scheduling;

import io.nightgrid.core.model.Grant;
import io.nightgrid.core.model.Verdict;
import io.nightgrid.core.model.WaitReason;
import io.nightgrid.core.model.WaitingJob;
import java.time.Instant;
import java.util.Optional;

/** What must hold before a job is offered any host. */
final class Admission {
  private final Snapshot.Site site;
  private final Instant now;

  Admission(Snapshot.Site site, Instant now) {
    this.site = site;
    this.now = now;
  }

  /** Returns the first thing that holds the job back, if anything does. */
  Optional<Verdict.Wait> obstacle(WaitingJob job) {
    return missingSolver(job).or(() -> missingGrant(job)).or(() -> backOff(job));
  }

  /** Returns the solver of a job that has no obstacle. */
  String solver(WaitingJob job) {
    return job.solver() != null ? job.solver() : site.defaultSolvers().get(0);
  }

  private Optional<Verdict.Wait> missingSolver(WaitingJob job) {
    if (job.solver() != null) {
      return site.solvers().contains(job.solver())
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
    return job.notBefore() == null || !now.isBefore(job.notBefore())
        ? Optional.empty()
        : waitFor(
            WaitReason.BACKING_OFF,
            "Attempt %d saved no work. The job tries again from %s."
                .formatted(job.attempts(), job.notBefore()));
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
