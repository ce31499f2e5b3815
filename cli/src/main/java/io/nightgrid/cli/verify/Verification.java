package io.nightgrid.cli.verify;

import com.fasterxml.jackson.databind.JsonNode;
import io.nightgrid.cli.shell.CommandException;
import io.nightgrid.cli.shell.Exit;
import io.nightgrid.cli.shell.Terminal;
import java.nio.file.Files;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.UUID;

/**
 * Puts a Solver through all that a night does to a job. It uses real jobs, so the site's hosts,
 * MPI, licences and store are tested with it. The launcher's messages name the settings that they
 * doubt.
 */
final class Verification {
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
    if (!Files.isRegularFile(plan.deck())) {
      throw new CommandException(
          Exit.REFUSED, "There is no file %s. Correct --input.".formatted(plan.deck()));
    }
    JsonNode solver = cluster.get("solvers", plan.solver()).path("spec");
    if (!solver.path("dialect").asText().equals("LsDyna")) {
      throw new CommandException(
          Exit.REFUSED,
          "Solver %s has the dialect %s. Only LsDyna has settings to verify."
              .formatted(plan.solver(), solver.path("dialect").asText()));
    }
    String name = "verify-" + UUID.randomUUID().toString().substring(0, 8);
    // This one first: where there is room for one job only, it is the one that must be watched.
    var disturbed = new Trial(plan, cluster, news, name + "-resumed");
    try {
      var straight = new Trial(plan, cluster, news, name + "-straight");
      try {
        if (disturb(disturbed) && finish(straight)) {
          checks.add(Comparison.of(straight.results(), disturbed.results(), plan.compared()));
        }
      } finally {
        straight.delete();
      }
    } finally {
      disturbed.delete();
    }
    return Findings.of(plan.solver(), checks);
  }

  private boolean disturb(Trial job) throws InterruptedException {
    Trial.State first = job.await(state -> state.checkpoint() > 0);
    if (!goesOn("checkpoint", first, "A running restart was saved at %s.")) {
      return false;
    }

    job.change(Map.of("suspend", true));
    Trial.State stopped = job.await(state -> state.phase().equals("Suspended"));
    if (!stopped.isOver() && stopped.checkpoint() == first.checkpoint()) {
      return note(
          "stop",
          false,
          "The job was stopped, and left no fresh dump. Check spec.lsDyna.stopSwitch, and that a"
              + " dump fits the operator's slot length.");
    }
    if (!goesOn("stop", stopped, "The solver dumped and stopped at %s.")) {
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
    return "The job finished before this could be tested. Use a deck that runs for longer.";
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
