package io.nightgrid.scheduler.lifecycle;

import static java.util.Objects.requireNonNull;

import io.nightgrid.scheduler.lifecycle.state.JobPhase;
import io.nightgrid.scheduler.lifecycle.state.JobState;
import io.nightgrid.scheduler.model.job.JobId;
import io.nightgrid.scheduler.model.job.WaitReason;
import io.nightgrid.scheduler.model.site.ApiValueFormat;
import java.time.Instant;
import java.time.temporal.ChronoUnit;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.TreeMap;
import java.util.function.Predicate;
import org.jspecify.annotations.Nullable;

/** Decides whether one job can start from the last dump of another. */
public final class RestartSourceValidator {
  private RestartSourceValidator() {}

  /**
   * Returns whether the job can start from the other now, later or never.
   *
   * @param other null if the job's namespace has none of that name
   * @param checkpoints whether the Solver of a name writes dumps
   */
  public static RestartSource validate(
      Job job, String name, @Nullable Job other, Predicate<String> checkpoints) {
    if (other == null) {
      return new RestartSource.Awaited(
          WaitReason.NO_DUMP,
          "Namespace %s has no job named %s to restart from. Submit that job, or delete this one."
              .formatted(job.id().namespace(), name));
    }
    String solver = other.solver();
    if (solver != null && !checkpoints.test(solver)) {
      return new RestartSource.Refused(
          "Job %s can't be restarted from, since its Solver %s writes no dumps. Submit this job without spec.restartFrom."
              .formatted(name, solver));
    }
    List<String> differences = differences(job, other);
    if (!differences.isEmpty()) {
      return new RestartSource.Refused(
          "A dump of job %s fits only a job that is like it. Submit this one again with %s."
              .formatted(name, String.join(" and ", differences)));
    }
    return dumpOf(other, job.submitted());
  }

  private static List<String> differences(Job job, Job other) {
    var differences = new ArrayList<String>();
    for (var field : new TreeMap<>(other.fixed()).entrySet()) {
      if (!field.getValue().equals(job.fixed().get(field.getKey()))) {
        differences.add(field.getKey() + " set to " + field.getValue());
      }
    }
    if (job.solver() != null && other.solver() != null && !job.solver().equals(other.solver())) {
      differences.add("spec.solverName set to " + other.solver());
    }
    return differences;
  }

  private static RestartSource dumpOf(Job other, Instant submitted) {
    JobState state = other.state();
    String name = other.id().name();
    Instant finishedAt = state.markers().finishedAt();
    if (finishedAt == null) {
      return new RestartSource.Awaited(
          WaitReason.AWAITING_DUMP,
          "The job starts from the last dump of job %s, once that has finished or been stopped."
              .formatted(name));
    }
    // Only the store knows of the dump that a solver writes at its normal end.
    if (state.phase() != JobPhase.SUCCEEDED && state.work().checkpoint() == null) {
      return new RestartSource.Awaited(
          WaitReason.NO_DUMP,
          "Job %s has ended without a dump. Retry that job, or delete this one.".formatted(name));
    }
    // A job queued behind the source isn't meant to take over after a failure or a cancel.
    boolean failedOrCancelled =
        state.phase() == JobPhase.FAILED || state.phase() == JobPhase.CANCELLED;
    if (failedOrCancelled && submitted.isBefore(finishedAt.truncatedTo(ChronoUnit.SECONDS))) {
      return new RestartSource.Awaited(
          WaitReason.NO_DUMP,
          "Job %s has ended as %s since this one was submitted. Retry that job, or submit this one again to start from its last checkpoint."
              .formatted(name, ApiValueFormat.of(state.phase())));
    }
    JobState.Work work = state.work();
    return new RestartSource.Ready(
        other.id().uid(), requireNonNull(work.solver()), work.accounting().machineType());
  }

  /**
   * One of the two jobs.
   *
   * @param solver null until the Solver is named or chosen
   * @param fixed the values that both must share, by their path in the resource
   */
  public record Job(
      JobId id,
      Instant submitted,
      @Nullable String solver,
      Map<String, String> fixed,
      JobState state) {}
}
