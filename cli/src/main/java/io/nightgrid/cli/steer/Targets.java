package io.nightgrid.cli.steer;

import io.nightgrid.cli.job.JobPrinter;
import io.nightgrid.cli.job.JobQuery;
import io.nightgrid.cli.shell.ClusterOptions;
import io.nightgrid.cli.shell.CommandException;
import io.nightgrid.cli.shell.DryRun;
import io.nightgrid.cli.shell.Exit;
import io.nightgrid.cli.shell.Output;
import io.nightgrid.cli.shell.Selection;
import io.nightgrid.cli.shell.Streams;
import java.util.ArrayList;
import java.util.List;
import org.jspecify.annotations.Nullable;
import picocli.CommandLine.Mixin;
import picocli.CommandLine.Option;
import picocli.CommandLine.Parameters;

/** The options of every verb that changes jobs, as a mixin. */
final class Targets {
  @Parameters(paramLabel = "JOB", description = "The jobs, unless an option chooses them.")
  private List<String> names = new ArrayList<>();

  @Option(names = "--sweep", paramLabel = "SWEEP", description = "The jobs of this sweep.")
  private @Nullable String sweep;

  @Option(names = "--all", description = "Every job in the namespace, your colleagues' too.")
  private boolean all;

  @Mixin private Selection selection = new Selection();
  @Mixin private ClusterOptions cluster = new ClusterOptions();
  @Mixin private DryRun dryRun = new DryRun();
  @Mixin private Output output = new Output();
  @Mixin private Streams streams = new Streams();

  Exit make(Change change) {
    return make(change, Amendment.NONE);
  }

  Exit make(Change change, Amendment amendment) {
    boolean chosen = all || sweep != null || !selection.selector().isEmpty();
    if (names.isEmpty() != chosen) {
      throw new CommandException(
          Exit.USAGE, "Either name the jobs, or choose them with --sweep, -l or --all.");
    }
    if (!chosen && selection.allNamespaces()) {
      throw new CommandException(
          Exit.USAGE, "Many namespaces may have a job of that name. Give -n in place of -A.");
    }
    JobQuery query = JobQuery.of(cluster, selection, sweep, names);
    var printer = new JobPrinter(output, streams.out());
    return new Steering(change, amendment, query, dryRun.mode(), printer, streams.err()).run();
  }
}
