package io.nightgrid.launcher.dialect;

import io.nightgrid.protocol.report.AttemptOutcome;
import io.nightgrid.protocol.report.AttemptOutcome.Kind;
import io.nightgrid.protocol.report.HostFault;
import java.util.List;
import org.jspecify.annotations.Nullable;

/**
 * How an attempt ended, with a message for the job's user.
 *
 * @param unexplained whether the solver died without naming an error, as when MPI aborts it
 * @param endedEarlyAtPercent set if the solver finished before its end time, on a criterion of the
 *     input
 * @param hostFaults what hosts lack, if that has interrupted the attempt
 */
public record AttemptVerdict(
    Kind kind,
    String message,
    @Nullable Integer exitCode,
    boolean unexplained,
    @Nullable Integer endedEarlyAtPercent,
    List<HostFault> hostFaults) {
  public AttemptVerdict(Kind kind, String message, @Nullable Integer exitCode) {
    this(kind, message, exitCode, false, null, List.of());
  }

  public AttemptVerdict(Kind kind, String message) {
    this(kind, message, null);
  }

  public static AttemptVerdict interrupted(String message) {
    return new AttemptVerdict(Kind.INTERRUPTED, message);
  }

  /** Returns the outcome of a launcher that knows nothing of the job's checkpoints. */
  public AttemptOutcome toOutcome() {
    return new AttemptOutcome(
        AttemptOutcome.VERSION, kind, message, exitCode, null, null, null, null, hostFaults);
  }

  public AttemptVerdict withRemark(@Nullable String remark) {
    return remark == null
        ? this
        : new AttemptVerdict(
            kind, message + " " + remark, exitCode, unexplained, endedEarlyAtPercent, hostFaults);
  }

  /** Classifies the exit of a solver that normally names its errors, and has named none. */
  public static AttemptVerdict unexplainedExit(String solver, SolverExit exit) {
    AttemptVerdict verdict = fromKillOrExitStatus(solver, exit);
    return new AttemptVerdict(
        verdict.kind, verdict.message, verdict.exitCode, true, null, List.of());
  }

  public static AttemptVerdict fromKillOrExitStatus(String solver, SolverExit exit) {
    return exit.killedRank()
        .map(AttemptVerdict::killed)
        .orElseGet(() -> fromExitStatus(solver, exit));
  }

  /** A signal from outside is no fault of the input, and the job can resume. */
  public static AttemptVerdict killed(SolverExit.Rank rank) {
    return interrupted(
        "Rank %d was killed on %s. If this keeps happening, check that the job has enough memory."
            .formatted(rank.number(), rank.node()));
  }

  public static AttemptVerdict fromExitStatus(String solver, SolverExit exit) {
    if (exit.isClean()) {
      return new AttemptVerdict(Kind.FINISHED, solver + " finished.", 0);
    }
    String output = exit.tail().isBlank() ? "" : " Its output ends:\n" + exit.tail();
    if (exit.firstFailure().isPresent()) {
      SolverExit.Rank rank = exit.firstFailure().get();
      String who = exit.ranks() == 1 ? "" : "rank " + rank.number() + " ";
      return new AttemptVerdict(
          Kind.FAILED,
          "%s exited with code %d (%son %s).%s"
              .formatted(solver, rank.status(), who, rank.node(), output),
          rank.status());
    }
    int vanished = exit.ranks() - exit.recorded().size();
    if (vanished > 0) {
      return interrupted(
          "%s did not finish: %d of %d ranks were lost or never started.%s"
              .formatted(solver, vanished, exit.ranks(), output));
    }
    String message = "Every rank returned 0, but mpirun exited with code %d.%s";
    return new AttemptVerdict(Kind.FAILED, message.formatted(exit.status(), output), exit.status());
  }
}
