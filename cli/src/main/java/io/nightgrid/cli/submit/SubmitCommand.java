package io.nightgrid.cli.submit;

import io.nightgrid.cli.command.CommandException;
import io.nightgrid.cli.command.ExitCode;
import io.nightgrid.cli.job.JobPrinter;
import io.nightgrid.cli.options.AbstractClusterVerb;
import io.nightgrid.cli.options.DryRunOption;
import io.nightgrid.cli.options.OutputOption;
import io.nightgrid.cli.submit.options.JobInputOptions;
import io.nightgrid.cli.submit.options.JobSpecOptions;
import io.nightgrid.cli.submit.options.S3UploadOptions;
import io.nightgrid.cli.submit.options.SubmitRequest;
import java.util.ArrayList;
import java.util.List;
import picocli.CommandLine.Command;
import picocli.CommandLine.Mixin;
import picocli.CommandLine.Option;
import picocli.CommandLine.Parameters;

/** The options and help of {@code kubectl nightgrid submit}. */
@Command(
    name = "submit",
    customSynopsis = "kubectl nightgrid submit [OPTIONS] [INPUT] [-- ARGUMENT...]",
    description = {
      "Checks a deck and queues it as a job, or many as a sweep.",
      "The job's folder is that of INPUT, which every host must see under the same path. It runs"
          + " as you, with the default Solver, and its results appear in results/NAME there."
    },
    footer = {
      "  kubectl nightgrid submit main.k",
      "  kubectl nightgrid submit main.k --ranks 24 --wait -- memory=400m",
      "  kubectl nightgrid submit main.k --dry-run -o yaml >job.yaml",
      "  kubectl nightgrid submit --each 'v*/main.k' --max-running 10",
      "  kubectl nightgrid submit --restart-from front-offset --restart-deck longer.k",
      "  kubectl nightgrid submit cavity/ --solver openfoam",
      "  kubectl nightgrid submit job.lsf --checkpoint self"
    })
public final class SubmitCommand extends AbstractClusterVerb {
  @Parameters(
      paramLabel = "INPUT",
      description =
          "The solver's main input file, the folder of a case, or a script with #BSUB lines. What"
              + " follows -- goes to the solver.")
  private List<String> words = new ArrayList<>();

  @Option(names = "--wait", description = "Show progress, and exit with the job's outcome.")
  private boolean await;

  @Option(
      names = "--cancel-on-interrupt",
      description = "With --wait: cancel the job on Ctrl-C, bkill or scancel.")
  private boolean cancelOnInterrupt;

  @Mixin private JobInputOptions inputs = new JobInputOptions();
  @Mixin private JobSpecOptions job = new JobSpecOptions();
  @Mixin private S3UploadOptions s3 = new S3UploadOptions();
  @Mixin private DryRunOption dryRun = new DryRunOption();
  @Mixin private OutputOption output = new OutputOption();

  @Override
  public ExitCode call() throws InterruptedException {
    if (cancelOnInterrupt && !await) {
      throw CommandException.usage("--cancel-on-interrupt needs --wait.");
    }
    List<String> typed = commandLine().getParseResult().originalArgs();
    int passedOn = typed.contains("--") ? typed.size() - typed.indexOf("--") - 1 : 0;
    int files = words.size() - passedOn;
    var request =
        new SubmitRequest(
            words.subList(0, files), words.subList(files, words.size()), inputs, job, s3);
    var printer = new JobPrinter(output, out());
    var jobs = new SubmitAction(request, cluster, dryRun.mode(), printer, err()).run();
    return await && dryRun.mode() == DryRunOption.Mode.NONE
        ? JobCompletionWaiter.await(cluster.kubectl(), jobs, cancelOnInterrupt, err())
        : ExitCode.OK;
  }
}
