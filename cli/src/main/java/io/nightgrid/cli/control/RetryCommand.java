package io.nightgrid.cli.control;

import io.nightgrid.cli.command.ExitCode;
import io.nightgrid.cli.options.OutputStreamsMixin;
import java.util.concurrent.Callable;
import picocli.CommandLine.Command;
import picocli.CommandLine.Mixin;
import picocli.CommandLine.Option;

/** The help of {@code kubectl nightgrid retry}. */
@Command(
    name = "retry",
    description = {
      "Runs jobs again, from their last checkpoint.",
      "It is for jobs that have failed, stopped or been cancelled.",
      "A job takes a correction to its inputs, unless its checkpoint holds the earlier text.",
      "Raises spec.retry, and renews spec.inputList."
    },
    footer = {"  kubectl nightgrid retry front-offset", "  kubectl nightgrid retry --sweep door"})
public final class RetryCommand implements Callable<ExitCode> {
  @Option(
      names = "--keep-inputs",
      description =
          "Go on from the checkpoint or with the script, without a later change to the files.")
  private boolean keepInputs;

  @Mixin private JobControlOptions jobs = new JobControlOptions();
  @Mixin private OutputStreamsMixin streams = new OutputStreamsMixin();

  @Override
  public ExitCode call() {
    return jobs.apply(
        JobControl.RETRY,
        keepInputs ? PatchAmendment.NONE : new InputListRenewal(true, streams.err()));
  }
}
