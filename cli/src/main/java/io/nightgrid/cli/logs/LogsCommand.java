package io.nightgrid.cli.logs;

import io.nightgrid.cli.command.ExitCode;
import io.nightgrid.cli.options.AbstractClusterVerb;
import picocli.CommandLine.Command;
import picocli.CommandLine.Option;
import picocli.CommandLine.Parameters;

/** The options and help of {@code kubectl nightgrid logs}. */
@Command(
    name = "logs",
    description = {
      "Prints a job's solver output, over all attempts and hosts.",
      "Reads it from the job's folder, so it works after the job has ended."
    },
    footer = {
      "  kubectl nightgrid logs front-offset",
      "  kubectl nightgrid logs -f front-offset --tail 20"
    })
public final class LogsCommand extends AbstractClusterVerb {
  @Parameters(paramLabel = "JOB", description = "The job.")
  private String job = "";

  @Option(
      names = {"-f", "--follow"},
      description = "Go on printing, and wait between attempts, until the job has ended.")
  private boolean follow;

  @Option(names = "--tail", paramLabel = "LINES", description = "Begin with only the last lines.")
  private int tail = -1;

  @Override
  public ExitCode call() throws InterruptedException {
    var logs = new JobLogPrinter(cluster.kubectl(), job, out(), err());
    if (follow) {
      logs.follow(tail, JobLogPrinter.PAUSE);
    } else {
      logs.print(tail);
    }
    return ExitCode.OK;
  }
}
