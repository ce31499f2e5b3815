package io.nightgrid.cli.list;

import io.nightgrid.cli.command.ExitCode;
import io.nightgrid.cli.job.JobPrinter;
import io.nightgrid.cli.job.JobQuery;
import io.nightgrid.cli.job.LocalTimeFormatter;
import io.nightgrid.cli.options.AbstractClusterVerb;
import io.nightgrid.cli.options.OutputOption;
import io.nightgrid.cli.options.SelectorOptions;
import io.nightgrid.cli.users.UserDirectory;
import java.util.ArrayList;
import java.util.List;
import org.jspecify.annotations.Nullable;
import picocli.CommandLine.Command;
import picocli.CommandLine.Mixin;
import picocli.CommandLine.Option;
import picocli.CommandLine.Parameters;

/** The options and help of {@code kubectl nightgrid list}. */
@Command(
    name = "list",
    description = {
      "Lists jobs: where they run, and how far they have come.",
      "FINISH is the solver's estimate, in your time zone. CHECKPOINT is the age of the last one."
          + " Each sweep gets a line that sums up its jobs."
    },
    footer = {
      "  kubectl nightgrid list",
      "  kubectl nightgrid list --user $USER",
      "  kubectl nightgrid list --sweep door --watch",
      "  kubectl nightgrid list -A --desktop ws-0421",
      "  kubectl nightgrid list -A -l project=suv -o wide"
    })
public final class ListCommand extends AbstractClusterVerb {
  @Parameters(paramLabel = "JOB", description = "Only these jobs or sweeps.")
  private List<String> names = new ArrayList<>();

  @Option(names = "--sweep", paramLabel = "SWEEP", description = "Only the jobs of this sweep.")
  private @Nullable String sweep;

  @Option(
      names = {"-u", "--user"},
      paramLabel = "USER",
      description = "Only the jobs of this user, by name or id.")
  private @Nullable String user;

  @Option(
      names = "--desktop",
      paramLabel = "NODE",
      description = "Only the jobs that run on this host, or did in one of their last 20 attempts.")
  private @Nullable String desktop;

  @Option(
      names = {"-w", "--watch"},
      description = "Go on, with a line for each change.")
  private boolean watch;

  @Option(names = "--no-headers", description = "Print the jobs' lines and nothing else.")
  private boolean noHeaders;

  @Mixin private SelectorOptions selection = new SelectorOptions();
  @Mixin private OutputOption output = new OutputOption();

  @Override
  public ExitCode call() throws InterruptedException {
    JobQuery query = JobQuery.of(cluster, selection, sweep, names);
    UserDirectory users = UserDirectory.read(query.kubectl(), query.namespace());
    var columns =
        new JobTableColumns(
            selection.allNamespaces(), output.wide(), LocalTimeFormatter.localClock(), users);
    var printer = new JobPrinter(output, out());
    var lister = new JobLister(columns, !noHeaders, printer, err());
    JobQuery ofUser = user == null ? query : query.ofUser(users.uidOf(user));
    return lister.run(desktop == null ? ofUser : ofUser.onHost(desktop), watch);
  }
}
