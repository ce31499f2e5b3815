package io.nightgrid.cli.verify;

import io.nightgrid.cli.shell.CommandException;
import io.nightgrid.cli.shell.Exit;
import io.nightgrid.cli.shell.Terminal;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.UUID;

/**
 * Puts a Solver through all that a night does to a job. It uses real jobs, so the site's hosts,
 * MPI, licences and store are tested with it. The launcher's messages name the settings that they
 * doubt.
 */
final class Verification {
  private static final String NEVER = "24h";

  private final Plan plan;
  private final Cluster cluster;
  private final Terminal news;
  private final List<Findings.Check> checks = new ArrayList<>();

  Verification(Plan plan, Cluster cluster, Terminal news) {
    this.plan = plan;
    this.cluster = cluster;
    this.news = news;
  }

  Findings run() throws InterruptedException {
    var solver = SolverTraits.of(plan.solver(), cluster.get("solvers", plan.solver()).path("spec"));
    String name = "verify-" + UUID.randomUUID().toString().substring(0, 8);
    // This one first: where there is room for one job only, it is the one that must be watched.
    String every = solver.checkpointsEarly() ? NEVER : plan.every();
    var disturbed = new Trial(plan, cluster, news, name + "-resumed", every);
    try {
      if (disturbed.isDeclined()) {
        throw new CommandException(
            Exit.REFUSED, "This input can't be checkpointed. Give another with --input.");
      }
      var straight = new Trial(plan, cluster, news, name + "-straight", NEVER);
      try {
        if (disturb(disturbed, solver) && finish(straight)) {
          var comparison = new Comparison(straight.results(), disturbed.results(), solver);
          checks.add(comparison.check(plan.compared(), plan.tolerance()));
        }
      } finally {
        straight.delete();
      }
    } finally {
      disturbed.delete();
    }
    return Findings.of(plan.solver(), checks);
  }

  private boolean disturb(Trial job, SolverTraits solver) throws InterruptedException {
    Trial.State first = job.await(state -> state.checkpoint() > 0);
    if (!goesOn("checkpoint", first, "A running restart was saved at %s.")) {
      return false;
    }

    job.change(Map.of("suspend", true));
    Trial.State stopped = job.await(state -> state.phase().equals("Suspended"));
    boolean fresh = stopped.isOver() || stopped.checkpoint() > first.checkpoint();
    Optional<String> advice = solver.adviceOnStopping();
    if (!fresh && advice.isPresent()) {
      return note("stop", false, "The job was stopped, and left no fresh dump. " + advice.get());
    }
    if (!goesOn("stop", stopped, "It was stopped, and keeps its work up to %s.")) {
      return false;
    }

    job.change(Map.of("suspend", false, "checkpoint", Map.of("every", plan.every())));
    Trial.State resumed = job.await(state -> state.checkpoint() > stopped.checkpoint());
    if (resumed.beganAfresh() && !resumed.blamesASetting()) {
      return note("resume", false, "No checkpoint was sound, and the job started again.");
    }
    if (!goesOn("resume", resumed, "It resumed, and was saved again at %s.")) {
      return false;
    }

    return kill(job, resumed);
  }

  private boolean kill(Trial job, Trial.State resumed) throws InterruptedException {
    job.kill();
    Trial.State ended = job.await(Trial.State::isOver);
    if (!ended.succeeded() || ended.blamesASetting()) {
      return note("kill", false, ended.message());
    }
    return ended.status().path("history").size() <= resumed.status().path("history").size() + 1
        ? note("kill", false, tooShort())
        : note(
            "kill",
            !ended.lastResume().isEmpty(),
            ended.lastResume().isEmpty()
                ? "After the kill no checkpoint was sound, and the job started again."
                : "It was killed, resumed from %s, and finished.".formatted(ended.lastResume()));
  }

  /** Notes a step after which the job must have work left. */
  private boolean goesOn(String step, Trial.State state, String success) {
    if (state.blamesASetting() || (state.isOver() && !state.succeeded())) {
      return note(step, false, state.message());
    }
    return state.succeeded()
        ? note(step, false, tooShort())
        : note(step, true, success.formatted(state.position()));
  }

  private static String tooShort() {
    return "The job finished before this could be tested. Use an input that runs for longer.";
  }

  private boolean finish(Trial job) throws InterruptedException {
    Trial.State ended = job.await(Trial.State::isOver);
    return note("straight", ended.succeeded() && !ended.blamesASetting(), ended.message());
  }

  private boolean note(String step, boolean ok, String detail) {
    checks.add(new Findings.Check(step, ok, detail));
    return ok;
  }
}
