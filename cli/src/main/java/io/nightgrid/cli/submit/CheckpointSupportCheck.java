package io.nightgrid.cli.submit;

import io.nightgrid.api.v1alpha1.DynaJobSpec;
import io.nightgrid.cli.command.CommandException;
import io.nightgrid.cli.inputs.JobInputSpec;
import io.nightgrid.cli.submit.draft.JobDraft;
import io.nightgrid.protocol.order.JobOrder.Checkpointing.Mode;
import io.nightgrid.protocol.order.SolverCapabilities;
import io.nightgrid.protocol.order.SolverCapabilities.InputFormat;
import java.util.Optional;
import java.util.function.Consumer;

/** Finds out whether a job can checkpoint, and says where it runs if it can't. */
record CheckpointSupportCheck(
    SolverCatalog solvers, InputListBuilder inputs, Consumer<String> note) {
  void applyTo(JobDraft draft) {
    checkRestart(draft);
    String cause = whyNone(draft).orElse(null);
    if (cause != null) {
      note.accept(
          ("The job can't checkpoint, and %s if it is interrupted. %s\nIt runs"
                  + " on dedicated hosts, or on desktops within one window%s.")
              .formatted(
                  Boolean.FALSE.equals(draft.spec().rerunnable()) ? "fails" : "starts again",
                  cause,
                  draft.spec().runTime() != null ? "" : " if you give --run-time"));
    }
  }

  private void checkRestart(JobDraft draft) {
    Optional<InputFormat> format = solvers.formatOf(draft);
    if (draft.spec().restartFrom() != null && format.equals(Optional.of(InputFormat.OTHER))) {
      throw CommandException.refused(
          ("--restart-from needs a dump of LS-DYNA or LAMMPS, and Solver %s is neither. Copy the"
                  + " earlier job's results into a folder, and submit that.")
              .formatted(draft.spec().solverName()));
    }
  }

  private Optional<String> whyNone(JobDraft draft) {
    DynaJobSpec spec = draft.spec();
    Mode mode = Mode.valueOf(spec.checkpoint().mode().name());
    if (mode == Mode.NONE) {
      return Optional.of("Its spec.checkpoint.mode is None.");
    }
    String obstacle =
        draft.takesInputsAtStart() ? null : inputs.analysisOf(draft).whyNoCheckpoint();
    // A restart deck, and an input that may yet change, are judged by the launcher.
    if (mode == Mode.AUTO && obstacle != null && new JobInputSpec(spec).restartDeck() == null) {
      draft.specTree().withObjectProperty("checkpoint").put("mode", "None");
      return Optional.of(obstacle);
    }
    SolverCapabilities solver = solvers.capabilities(draft).orElse(null);
    if (solver == null || solver.resumes(mode)) {
      return Optional.empty();
    }
    String name = spec.solverName();
    if (mode == Mode.SELF) {
      throw CommandException.refused(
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
