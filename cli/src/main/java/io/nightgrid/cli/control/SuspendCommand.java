package io.nightgrid.cli.control;

import io.nightgrid.cli.command.ExitCode;
import java.util.concurrent.Callable;
import picocli.CommandLine.Command;
import picocli.CommandLine.Mixin;

/** The help of {@code kubectl nightgrid suspend}. */
@Command(
    name = "suspend",
    description = {
      "Has jobs checkpoint, leave their hosts and rest.",
      "They hold no hosts and no licences until you resume them.",
      "Sets spec.suspend."
    },
    footer = {
      "  kubectl nightgrid suspend front-offset",
      "  kubectl nightgrid suspend --sweep door"
    })
public final class SuspendCommand implements Callable<ExitCode> {
  @Mixin private JobControlOptions jobs = new JobControlOptions();

  @Override
  public ExitCode call() {
    return jobs.apply(JobControl.SUSPEND);
  }
}
