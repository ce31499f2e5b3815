package io.nightgrid.cli.control;

import io.nightgrid.cli.command.ExitCode;
import io.nightgrid.cli.options.OutputStreamsMixin;
import java.util.concurrent.Callable;
import picocli.CommandLine.Command;
import picocli.CommandLine.Mixin;
import picocli.CommandLine.Option;

/** The help of {@code kubectl nightgrid resume}. */
@Command(
    name = "resume",
    description = {
      "Puts suspended jobs back in the queue.",
      "They go on from their last checkpoint. One that rests because an input has changed takes the change.",
      "Clears spec.suspend, and renews spec.inputList."
    },
    footer = {
      "  kubectl nightgrid resume front-offset",
      "  kubectl nightgrid resume -l project=suv"
    })
public final class ResumeCommand implements Callable<ExitCode> {
  @Option(
      names = "--accept-changes",
      description = "Have a job that is held or waits take its inputs as they are now.")
  private boolean acceptChanges;

  @Mixin private JobControlOptions jobs = new JobControlOptions();
  @Mixin private OutputStreamsMixin streams = new OutputStreamsMixin();

  @Override
  public ExitCode call() {
    return jobs.apply(
        acceptChanges ? JobControl.ACCEPT : JobControl.RESUME,
        new InputListRenewal(acceptChanges, streams.err()));
  }
}
