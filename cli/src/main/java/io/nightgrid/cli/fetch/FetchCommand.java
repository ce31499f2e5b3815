package io.nightgrid.cli.fetch;

import io.nightgrid.cli.command.ExitCode;
import io.nightgrid.cli.options.ClusterOptions;
import io.nightgrid.cli.options.OutputStreamsMixin;
import java.nio.file.Path;
import java.util.concurrent.Callable;
import org.jspecify.annotations.Nullable;
import picocli.CommandLine.Command;
import picocli.CommandLine.Mixin;
import picocli.CommandLine.Option;
import picocli.CommandLine.Parameters;

/** The options and help of {@code kubectl nightgrid fetch}. */
@Command(
    name = "fetch",
    description = {
      "Downloads a job's results.",
      "Copies what is new or changed, verifies it, and picks up a download that broke off."
          + " A running job's results are those of its last checkpoint."
    },
    footer = {
      "  kubectl nightgrid fetch front-offset",
      "  kubectl nightgrid fetch front-offset --to ~/reviews/march"
    })
public final class FetchCommand implements Callable<ExitCode> {
  @Parameters(paramLabel = "JOB", description = "The job.")
  private String job = "";

  @Option(
      names = "--to",
      paramLabel = "DIR",
      description = "Where the files go. The default is a folder here with the job's name.")
  private @Nullable Path folder;

  @Option(
      names = "--overwrite",
      description = "Replace files that you have made or changed, where a result has their name.")
  private boolean overwrite;

  @Mixin private ClusterOptions cluster = new ClusterOptions();
  @Mixin private OutputStreamsMixin streams = new OutputStreamsMixin();

  @Override
  public ExitCode call() {
    return new FetchAction(cluster.kubectl(), streams.out(), streams.err())
        .run(job, folder, overwrite);
  }
}
