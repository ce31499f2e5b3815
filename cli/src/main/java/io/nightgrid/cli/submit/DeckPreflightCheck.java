package io.nightgrid.cli.submit;

import io.nightgrid.cli.command.CommandException;
import io.nightgrid.cli.submit.draft.JobDraft;
import io.nightgrid.cli.submit.draft.SubmitPathResolver;
import io.nightgrid.cli.terminal.AnsiColor;
import io.nightgrid.cli.terminal.TerminalWriter;
import io.nightgrid.protocol.order.SolverCapabilities.InputFormat;
import io.nightgrid.solverinput.lsdyna.problem.DeckProblem;
import io.nightgrid.storage.inputs.MainInputAnalysis;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.function.Consumer;

/** Reports what is wrong with the decks, so that a mistake shows now and not after a day's wait. */
record DeckPreflightCheck(
    SolverCatalog solvers, InputListBuilder inputs, Consumer<String> warn, TerminalWriter err) {
  /** Reports the problems of all the decks, and then throws if any had an error. */
  void check(List<JobDraft> drafts) {
    long faulty = drafts.stream().filter(draft -> !passes(draft)).count();
    if (faulty > 0) {
      String which =
          drafts.size() == 1 ? "the deck" : "%d of the %d decks".formatted(faulty, drafts.size());
      throw CommandException.refused(
          "Nothing was submitted. Correct %s, and submit again.".formatted(which));
    }
  }

  private boolean passes(JobDraft draft) {
    Path input = draft.input();
    Path folder = draft.folder();
    if (input == null || folder == null) {
      return true;
    }
    if (Files.notExists(input)) {
      warn.accept(
          "There is no %s yet. The job fails unless an earlier one writes it.".formatted(input));
      return true;
    }
    InputFormat format = solvers.formatOf(draft).orElse(InputFormat.OTHER);
    if (Files.isDirectory(input) && format != InputFormat.OTHER) {
      throw CommandException.refused(
          "%s is a folder, and Solver %s takes a file. Name the input file in it, or another --solver."
              .formatted(input, draft.spec().solverName()));
    }
    MainInputAnalysis analysis = inputs.analysisOf(draft);
    var errors = new ArrayList<String>();
    for (DeckProblem problem : analysis.problems()) {
      if (problem.isError() && draft.takesInputsAtStart()) {
        warn.accept(problem + "\nThe job fails unless that has changed by its start.");
      } else if (problem.isError()) {
        errors.add(problem.toString());
      } else {
        warn.accept(problem.toString());
      }
    }
    if (errors.isEmpty() && draft.isInS3()) {
      errors.addAll(filesOutsideUpload(input, SubmitPathResolver.real(folder), analysis));
    }
    errors.forEach(error -> err.line(AnsiColor.RED, "error: " + error));
    return errors.isEmpty();
  }

  /** An S3 job has only what is in its folder, and has it under another path. */
  private static List<String> filesOutsideUpload(
      Path input, Path folder, MainInputAnalysis analysis) {
    var errors = new ArrayList<String>();
    Path beside = SubmitPathResolver.real(SubmitPathResolver.folderOf(input));
    Path root = folder;
    for (Path file : analysis.files()) {
      if (file.isAbsolute()) {
        errors.add(
            ("%s reads %s by an absolute name, and a job in S3 has only its upload. Copy the file"
                    + " into %s, and name it by a relative path.")
                .formatted(input, file, folder));
      }
      while (!file.isAbsolute() && !beside.resolve(file).normalize().startsWith(root)) {
        root = SubmitPathResolver.folderOf(root);
      }
    }
    if (!root.equals(folder)) {
      errors.add(
          "%s includes files from outside %s, which alone is uploaded. Add: --folder %s"
              .formatted(input, folder, root));
    }
    return errors;
  }
}
