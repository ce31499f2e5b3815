package io.nightgrid.cli.submit;

import com.fasterxml.jackson.databind.node.ObjectNode;
import io.nightgrid.cli.command.CommandException;
import io.nightgrid.cli.command.ExitCode;
import io.nightgrid.cli.submit.draft.JobDraft;
import io.nightgrid.protocol.order.JobOrder.Checkpointing.Mode;
import io.nightgrid.protocol.order.SolverCapabilities;
import io.nightgrid.protocol.order.SolverCapabilities.InputFormat;
import java.util.Locale;
import java.util.Optional;
import java.util.function.Consumer;

/** Finds out whether a job can checkpoint, and says where it runs if it can't. */
record CheckpointSupportCheck(
    SolverCatalog solvers, InputListBuilder inputs, Consumer<String> note) {
  void applyTo(JobDraft draft) {
    ObjectNode spec = draft.spec();
    checkRestart(spec);
    whyNone(draft)
        .ifPresent(
            cause ->
                note.accept(
                    ("The job can't checkpoint, and starts again if it is interrupted. %s\nIt runs"
                            + " on dedicated hosts, or on desktops within one window%s.")
                        .formatted(cause, spec.has("runTime") ? "" : " if you give --run-time")));
  }

  private void checkRestart(ObjectNode spec) {
    boolean hasDumps =
        solvers
            .capabilities(spec)
            .map(solver -> solver.inputFormat() != InputFormat.OTHER)
            .orElse(true);
    if (spec.has("restartFrom") && !hasDumps) {
      throw new CommandException(
          ExitCode.REFUSED,
          ("--restart-from needs a dump of LS-DYNA or LAMMPS, and Solver %s is neither. Copy the"
                  + " earlier job's results into a folder, and submit that.")
              .formatted(spec.path("solverName").asText()));
    }
  }

  private Optional<String> whyNone(JobDraft draft) {
    ObjectNode spec = draft.spec();
    Mode mode = Mode.valueOf(spec.at("/checkpoint/mode").asText("Auto").toUpperCase(Locale.ROOT));
    if (mode == Mode.NONE) {
      return Optional.of("Its spec.checkpoint.mode is None.");
    }
    String obstacle = inputs.analysisOf(draft).whyNoCheckpoint();
    // A restart deck runs in place of the input, and is judged by the launcher.
    if (mode == Mode.AUTO && obstacle != null && !spec.path("restartFrom").has("deck")) {
      spec.withObjectProperty("checkpoint").put("mode", "None");
      return Optional.of(obstacle);
    }
    SolverCapabilities solver = solvers.capabilities(spec).orElse(null);
    if (solver == null || solver.resumes(mode)) {
      return Optional.empty();
    }
    String name = spec.path("solverName").asText();
    if (mode == Mode.SELF) {
      throw new CommandException(
          ExitCode.REFUSED,
          ("Solver %s runs no script or command of yours that could save its own state. Leave out"
                  + " --checkpoint and --checkpoint-signal, or choose another --solver.")
              .formatted(name));
    }
    return Optional.of(
        solver.runsOwnPrograms()
            ? "If it saves its own state when it gets a signal, say so with --checkpoint self."
            : "Solver %s takes no checkpoints.".formatted(name));
  }
}
