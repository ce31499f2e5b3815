package io.nightgrid.cli.prune;

import io.nightgrid.batch.process.UnixIdentity;
import io.nightgrid.cli.command.ExitCode;
import io.nightgrid.cli.options.AbstractClusterVerb;
import io.nightgrid.cli.options.DryRunOption;
import java.util.ArrayList;
import java.util.List;
import picocli.CommandLine.Command;
import picocli.CommandLine.Mixin;
import picocli.CommandLine.Option;
import picocli.CommandLine.Parameters;

/** The options and help of {@code kubectl nightgrid prune}. */
@Command(
    name = "prune",
    description = {
      "Shows the space that your jobs' checkpoints take, and frees that of ended jobs.",
      "It frees the last dump of jobs that have succeeded, so they can no longer be extended.",
      "Results, and the checkpoints of jobs that have not ended, are never touched."
    },
    footer = {
      "  kubectl nightgrid prune --dry-run",
      "  kubectl nightgrid prune front-offset --unfinished",
      "  kubectl nightgrid prune --folder /proj/crash"
    })
public final class PruneCommand extends AbstractClusterVerb {
  @Parameters(paramLabel = "JOB", description = "Only these jobs, which may have been deleted.")
  private List<String> names = new ArrayList<>();

  @Option(
      names = "--unfinished",
      description =
          "Also free failed, stopped, cancelled and deleted jobs. A retry then starts from the"
              + " beginning.")
  private boolean unfinished;

  @Mixin private StoreSearchOptions folders = new StoreSearchOptions();
  @Mixin private DryRunOption dryRun = new DryRunOption();

  @Override
  public ExitCode call() {
    boolean onlyShow = dryRun.mode() != DryRunOption.Mode.NONE;
    var request = new PruneAction.Request(names, unfinished, onlyShow, folders);
    long user = UnixIdentity.current().user();
    return new PruneAction(cluster.kubectl(), cluster.namespace(), user, request, out(), err())
        .run();
  }
}
