package io.nightgrid.core.lifecycle;

import static java.util.Objects.requireNonNull;

import io.nightgrid.core.model.JobId;
import io.nightgrid.core.model.WaitReason;
import io.nightgrid.core.model.Words;
import java.time.Instant;
import java.time.temporal.ChronoUnit;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.TreeMap;
import java.util.function.Predicate;
import org.jspecify.annotations.Nullable;

/** Decides whether one job can start from the last dump of another. */
public final class Restarts {
  private Restarts() {}

  /**
   * Judges a restart.
   *
   * @param other null if the job's namespace has none of that name
   * @param checkpoints whether the Solver of a name writes dumps
   */
  public static Origin judge(
      Side job, String name, @Nullable Side other, Predicate<String> checkpoints) {
    if (other == null) {
      return new Origin.Awaited(
          WaitReason.NO_DUMP,
          "Namespace %s has no job named %s to restart from. Submit that job, or delete this one."
              .formatted(job.id().namespace(), name));
    }
    String solver = other.solver();
    if (solver != null && !checkpoints.test(solver)) {
      return new Origin.Refused(
          "Job %s can't be restarted from, since its Solver %s writes no dumps. Submit this job without spec.restartFrom."
              .formatted(name, solver));
    }
    List<String> differences = differences(job, other);
    if (!differences.isEmpty()) {
      return new Origin.Refused(
          "A dump of job %s fits only a job that is like it. Submit this one again with %s."
              .formatted(name, String.join(" and ", differences)));
    }
    return dumpOf(other, job.submitted());
  }

  private static List<String> differences(Side job, Side other) {
    var differences = new ArrayList<String>();
    new TreeMap<>(other.fixed())
        .forEach(
            (field, value) -> {
              if (!value.equals(job.fixed().get(field))) {
                differences.add(field + " set to " + value);
              }
            });
    if (job.solver() != null && other.solver() != null && !job.solver().equals(other.solver())) {
      differences.add("spec.solverName set to " + other.solver());
    }
    return differences;
  }

  private static Origin dumpOf(Side other, Instant submitted) {
    JobState state = other.state();
    String name = other.id().name();
    Instant finishedAt = state.marks().finishedAt();
    if (finishedAt == null) {
      return new Origin.Awaited(
          WaitReason.AWAITING_DUMP,
          "The job starts from the last dump of job %s, once that has finished or been stopped."
              .formatted(name));
    }
    // Only the store knows of the dump that a solver writes at its normal end.
    if (state.phase() != Phase.SUCCEEDED && state.work().checkpoint() == null) {
      return new Origin.Awaited(
          WaitReason.NO_DUMP,
          "Job %s has ended without a dump. Retry that job, or delete this one.".formatted(name));
    }
    // Whoever lined this job up behind the other didn't mean it to take over after a mishap.
    boolean mishap = state.phase() == Phase.FAILED || state.phase() == Phase.CANCELLED;
    if (mishap && submitted.isBefore(finishedAt.truncatedTo(ChronoUnit.SECONDS))) {
      return new Origin.Awaited(
          WaitReason.NO_DUMP,
          "Job %s has ended as %s since this one was submitted. Retry that job, or submit this one again to start from its last checkpoint."
              .formatted(name, Words.of(state.phase())));
    }
    return new Origin.Ready(
        other.id().uid(),
        requireNonNull(state.work().solver()),
        state.work().account().machineType());
  }

  /**
   * One of the two jobs.
   *
   * @param solver null until it is named or chosen
   * @param fixed the values that both must share, by their path in the resource
   */
  public record Side(
      JobId id,
      Instant submitted,
      @Nullable String solver,
      Map<String, String> fixed,
      JobState state) {}
}
