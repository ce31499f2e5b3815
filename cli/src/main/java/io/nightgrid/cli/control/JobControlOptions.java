package io.nightgrid.cli.control;

import io.nightgrid.cli.command.CommandException;
import io.nightgrid.cli.command.ExitCode;
import io.nightgrid.cli.job.JobPrinter;
import io.nightgrid.cli.job.JobQuery;
import io.nightgrid.cli.options.ClusterOptions;
import io.nightgrid.cli.options.DryRunOption;
import io.nightgrid.cli.options.OutputOption;
import io.nightgrid.cli.options.OutputStreamsMixin;
import io.nightgrid.cli.options.SelectorOptions;
import java.util.ArrayList;
import java.util.List;
import org.jspecify.annotations.Nullable;
import picocli.CommandLine.Mixin;
import picocli.CommandLine.Option;
import picocli.CommandLine.Parameters;

/** The options of every verb that changes jobs, as a mixin. */
final class JobControlOptions {
  @Parameters(paramLabel = "JOB", description = "The jobs, unless an option chooses them.")
  private List<String> names = new ArrayList<>();

  @Option(names = "--sweep", paramLabel = "SWEEP", description = "The jobs of this sweep.")
  private @Nullable String sweep;

  @Option(names = "--all", description = "Every job in the namespace, your colleagues' too.")
  private boolean all;

  @Mixin private SelectorOptions selection = new SelectorOptions();
  @Mixin private ClusterOptions cluster = new ClusterOptions();
  @Mixin private DryRunOption dryRun = new DryRunOption();
  @Mixin private OutputOption output = new OutputOption();
  @Mixin private OutputStreamsMixin streams = new OutputStreamsMixin();

  ExitCode apply(JobControl control) {
    return apply(control, PatchAmendment.NONE);
  }

  ExitCode apply(JobControl control, PatchAmendment amendment) {
    boolean chosen = all || sweep != null || !selection.selector().isEmpty();
    if (names.isEmpty() != chosen) {
      throw CommandException.usage(
          "Either name the jobs, or choose them with --sweep, -l or --all.");
    }
    if (!chosen && selection.allNamespaces()) {
      throw CommandException.usage(
          "Many namespaces may have a job of that name. Give -n in place of -A.");
    }
    JobQuery query = JobQuery.of(cluster, selection, sweep, names);
    var printer = new JobPrinter(output, streams.out());
    return new JobPatcher(control, amendment, query, dryRun.mode(), printer, streams.err()).run();
  }
}
