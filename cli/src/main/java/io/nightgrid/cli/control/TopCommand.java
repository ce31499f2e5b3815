package io.nightgrid.cli.control;

import io.nightgrid.cli.command.ExitCode;
import java.util.concurrent.Callable;
import picocli.CommandLine.Command;
import picocli.CommandLine.Mixin;
import picocli.CommandLine.Option;

/** The help of {@code kubectl nightgrid top}. */
@Command(
    name = "top",
    description = {
      "Moves jobs to the top of the queue.",
      "No running job makes way for them. The API server refuses all but administrators.",
      "Sets spec.top."
    },
    footer = {
      "  kubectl nightgrid top front-offset -n crash",
      "  kubectl nightgrid top front-offset -n crash --undo"
    })
public final class TopCommand implements Callable<ExitCode> {
  @Option(names = "--undo", description = "Give the jobs their usual place again.")
  private boolean undo;

  @Mixin private JobControlOptions jobs = new JobControlOptions();

  @Override
  public ExitCode call() {
    return jobs.apply(undo ? JobControl.UNDO_TOP : JobControl.TOP);
  }
}
