package io.nightgrid.cli.verify;

import io.nightgrid.cli.command.CommandException;
import io.nightgrid.cli.job.SolverSpecView;
import io.nightgrid.kubectl.Kubectl;
import java.io.PrintWriter;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.UUID;

/**
 * Checkpoints, stops, resumes and kills a job of a Solver, and compares its results. It uses real
 * jobs, so the site's hosts, MPI, licenses and store are tested with it. The launcher's messages
 * name the settings that they doubt.
 */
final class SolverVerifier {
  private static final String NEVER = "24h";
  private static final String TOO_SHORT =
      "The job finished before this could be tested. Use an input that runs for longer.";

  private final VerificationPlan plan;
  private final Kubectl kubectl;
  private final PrintWriter err;
  private final List<VerificationReport.Check> checks = new ArrayList<>();

  SolverVerifier(VerificationPlan plan, Kubectl kubectl, PrintWriter err) {
    this.plan = plan;
    this.kubectl = kubectl;
    this.err = err;
  }

  VerificationReport run() throws InterruptedException {
    var solver = SolverExpectations.of(plan.solver(), SolverSpecView.get(kubectl, plan.solver()));
    String name = "verify-" + UUID.randomUUID().toString().substring(0, 8);
    // The interrupted job goes first, in case there is room for only one job.
    String every = solver.checkpointsEarly() ? NEVER : plan.every();
    var interrupted = new VerificationJob(plan, kubectl, err, name + "-resumed", every);
    try {
      if (interrupted.cannotCheckpoint()) {
        throw CommandException.refused(
            "This input can't be checkpointed. Give another with --input.");
      }
      var straight = new VerificationJob(plan, kubectl, err, name + "-straight", NEVER);
      try {
        if (interruptAndResume(interrupted, solver) && finish(straight)) {
          var comparison = new ResultsComparison(straight.results(), interrupted.results(), solver);
          checks.add(comparison.check(plan.compared(), plan.tolerance()));
        }
      } finally {
        straight.delete();
      }
    } finally {
      interrupted.delete();
    }
    return VerificationReport.of(plan.solver(), checks);
  }

  private boolean interruptAndResume(VerificationJob job, SolverExpectations solver)
      throws InterruptedException {
    VerificationJob.State first = job.await(state -> state.checkpoint() > 0);
    if (!recordUnfinishedStep("checkpoint", first, "A running restart was saved at %s.")) {
      return false;
    }

    job.patch(Map.of("suspend", true));
    VerificationJob.State stopped = job.await(state -> state.job().phase().equals("Suspended"));
    boolean fresh = stopped.isOver() || stopped.checkpoint() > first.checkpoint();
    Optional<String> advice = solver.adviceOnStopping();
    if (!fresh && advice.isPresent()) {
      return recordStep(
          "stop", false, "The job was stopped, and left no fresh dump. " + advice.get());
    }
    if (!recordUnfinishedStep("stop", stopped, "It was stopped, and keeps its work up to %s.")) {
      return false;
    }

    job.patch(Map.of("suspend", false, "checkpoint", Map.of("every", plan.every())));
    VerificationJob.State resumed = job.await(state -> state.checkpoint() > stopped.checkpoint());
    if (resumed.startedFromBeginning() && !resumed.namesSolverSetting()) {
      return recordStep("resume", false, "No checkpoint was sound, and the job started again.");
    }
    return recordUnfinishedStep("resume", resumed, "It resumed, and was saved again at %s.")
        && kill(job, resumed);
  }

  private boolean kill(VerificationJob job, VerificationJob.State resumed)
      throws InterruptedException {
    job.kill();
    VerificationJob.State ended = job.await(VerificationJob.State::isOver);
    if (!ended.job().succeeded() || ended.namesSolverSetting()) {
      return recordStep("kill", false, ended.message());
    }
    if (ended.job().history().size() <= resumed.job().history().size() + 1) {
      return recordStep("kill", false, TOO_SHORT);
    }
    String from = ended.lastResume();
    return from.isEmpty()
        ? recordStep(
            "kill", false, "After the kill no checkpoint was sound, and the job started again.")
        : recordStep("kill", true, "It was killed, resumed from %s, and finished.".formatted(from));
  }

  /** Records a step after which the job must have work left. */
  private boolean recordUnfinishedStep(String step, VerificationJob.State state, String success) {
    if (state.namesSolverSetting() || (state.isOver() && !state.job().succeeded())) {
      return recordStep(step, false, state.message());
    }
    return state.job().succeeded()
        ? recordStep(step, false, TOO_SHORT)
        : recordStep(step, true, success.formatted(state.position()));
  }

  private boolean finish(VerificationJob job) throws InterruptedException {
    VerificationJob.State ended = job.await(VerificationJob.State::isOver);
    return recordStep(
        "straight", ended.job().succeeded() && !ended.namesSolverSetting(), ended.message());
  }

  private boolean recordStep(String step, boolean ok, String detail) {
    checks.add(new VerificationReport.Check(step, ok, detail));
    return ok;
  }
}
