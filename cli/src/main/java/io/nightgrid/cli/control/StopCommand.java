package io.nightgrid.cli.control;

import io.nightgrid.cli.command.ExitCode;
import java.util.concurrent.Callable;
import picocli.CommandLine.Command;
import picocli.CommandLine.Mixin;

/** The help of {@code kubectl nightgrid stop}. */
@Command(
    name = "stop",
    description = {
      "Ends jobs after a last dump, and keeps their results.",
      "Another job can start from that dump, with submit --restart-from.",
      "Sets spec.stop."
    },
    footer = {
      "  kubectl nightgrid stop front-offset",
      "  kubectl nightgrid stop --sweep door --dry-run"
    })
public final class StopCommand implements Callable<ExitCode> {
  @Mixin private JobControlOptions jobs = new JobControlOptions();

  @Override
  public ExitCode call() {
    return jobs.apply(JobControl.STOP);
  }
}
