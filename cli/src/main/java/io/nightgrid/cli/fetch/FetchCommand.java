package io.nightgrid.cli.fetch;

import io.nightgrid.cli.command.ExitCode;
import io.nightgrid.cli.options.AbstractClusterVerb;
import java.nio.file.Path;
import org.jspecify.annotations.Nullable;
import picocli.CommandLine.Command;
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
public final class FetchCommand extends AbstractClusterVerb {
  @Parameters(
      paramLabel = "JOB",
      description = "The job, or a sweep, whose jobs each get a folder.")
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

  @Override
  public ExitCode call() {
    return new FetchAction(cluster.kubectl(), out(), err()).run(job, folder, overwrite);
  }
}
