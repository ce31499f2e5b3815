package io.nightgrid.cli.control;

import io.nightgrid.cli.command.ExitCode;
import java.util.concurrent.Callable;
import picocli.CommandLine.Command;
import picocli.CommandLine.Mixin;

/** The help of {@code kubectl nightgrid cancel}. */
@Command(
    name = "cancel",
    description = {
      "Ends jobs at once, with no last dump.",
      "What they have already saved is kept.",
      "Sets spec.cancel."
    },
    footer = {
      "  kubectl nightgrid cancel front-offset side-pole",
      "  kubectl nightgrid cancel --sweep door"
    })
public final class CancelCommand implements Callable<ExitCode> {
  @Mixin private JobControlOptions jobs = new JobControlOptions();

  @Override
  public ExitCode call() {
    return jobs.apply(JobControl.CANCEL);
  }
}
