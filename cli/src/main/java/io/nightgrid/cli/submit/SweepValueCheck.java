package io.nightgrid.cli.submit;

import io.nightgrid.api.v1alpha1.CommandSpec;
import io.nightgrid.cli.command.CommandException;
import io.nightgrid.cli.submit.draft.JobDraft;
import io.nightgrid.protocol.order.SolverCapabilities.InputFormat;
import java.util.List;
import java.util.Objects;
import java.util.function.Consumer;

/** Finds a sweep over values whose jobs would all compute the same, or all write to one file. */
record SweepValueCheck(SolverCatalog solvers, Consumer<String> warn) {
  void check(List<JobDraft> drafts, List<String> arguments) {
    JobDraft first = drafts.get(0);
    InputFormat format = solvers.formatOf(first).orElse(InputFormat.OTHER);
    for (String name : first.values().keySet()) {
      if (format == InputFormat.OTHER
          || arguments.stream().anyMatch(word -> word.contains("{" + name + "}"))) {
        continue;
      }
      if (format == InputFormat.LS_DYNA) {
        throw CommandException.refused(
            "A deck reads no variable, so every job would compute the same. Put {%s} in an argument after --."
                .formatted(name));
      }
      warn.accept(
          "LAMMPS gets %1$s only through getenv. To set its variable, add: -- -var %1$s {%1$s}"
              .formatted(name));
    }
    if (drafts.size() > 1 && first.script() != null) {
      String shared = replacedOutput(first);
      if (!shared.isEmpty() && shared.equals(replacedOutput(drafts.get(1)))) {
        warn.accept(
            "Every job of the sweep replaces %s. Put the job's id or index in that name, as with %%J in LSF or %%j in Slurm."
                .formatted(shared));
      }
    }
  }

  /**
   * Returns the file that the job's output replaces, unless the job's name is a part of its own.
   */
  private static String replacedOutput(JobDraft draft) {
    CommandSpec command = draft.spec().command();
    CommandSpec.Stream out = command == null ? null : command.stdout();
    if (out == null
        || out.append()
        || out.path().contains("%J")
        || out.path().equals("/dev/null")) {
      return "";
    }
    return Objects.requireNonNull(draft.folder()).resolve(out.path()).toString();
  }
}
