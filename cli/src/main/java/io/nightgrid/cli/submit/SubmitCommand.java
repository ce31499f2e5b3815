package io.nightgrid.cli.submit;

import io.nightgrid.cli.command.CommandException;
import io.nightgrid.cli.command.ExitCode;
import io.nightgrid.cli.job.JobPrinter;
import io.nightgrid.cli.options.AbstractClusterVerb;
import io.nightgrid.cli.options.DryRunOption;
import io.nightgrid.cli.options.OutputOption;
import io.nightgrid.cli.submit.options.JobInputOptions;
import io.nightgrid.cli.submit.options.JobSpecOptions;
import io.nightgrid.cli.submit.options.JobStartOptions;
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
      "Queues a deck or a batch script as a job, or many as a sweep.",
      "The job's folder is that of INPUT, which every host must see under the same path. It runs"
          + " as you, with the default Solver, and its results appear in results/NAME there. A #BSUB or #SBATCH script runs here instead, with your environment."
    },
    footer = {
      "  kubectl nightgrid submit main.k",
      "  kubectl nightgrid submit main.k --ranks 24 --wait -- memory=400m",
      "  kubectl nightgrid submit main.k --dry-run -o yaml >job.yaml",
      "  kubectl nightgrid submit --each 'v*/main.k' --max-running 10",
      "  kubectl nightgrid submit --restart-from front-offset --restart-deck longer.k",
      "  kubectl nightgrid submit cavity/ --solver openfoam",
      "  kubectl nightgrid submit job.lsf --checkpoint self",
      "  kubectl nightgrid submit job.sh --array 1-50%%10 --after mesh",
      "  kubectl nightgrid submit in.melt --solver lammps --vary T=300,350 -- -var T {T}"
    })
public final class SubmitCommand extends AbstractClusterVerb {
  @Parameters(
      paramLabel = "INPUT",
      description =
          "The solver's main input file, the folder of a case, or a #BSUB or #SBATCH script. What"
              + " follows -- goes to the solver.")
  private List<String> words = new ArrayList<>();

  @Option(names = "--wait", description = "Show progress, and exit with the job's outcome.")
  private boolean await;

  @Option(
      names = "--cancel-on-interrupt",
      description = "With --wait: cancel the job on Ctrl-C, bkill or scancel.")
  private boolean cancelOnInterrupt;

  @Option(
      names = "--parsable",
      description = "Print only the name of the job or the sweep, which --after takes.")
  private boolean parsable;

  @Mixin private JobInputOptions inputs = new JobInputOptions();
  @Mixin private JobSpecOptions job = new JobSpecOptions();
  @Mixin private JobStartOptions start = new JobStartOptions();
  @Mixin private S3UploadOptions s3 = new S3UploadOptions();
  @Mixin private DryRunOption dryRun = new DryRunOption();
  @Mixin private OutputOption output = new OutputOption();

  @Override
  public ExitCode call() throws InterruptedException {
    if (cancelOnInterrupt && !await) {
      throw CommandException.usage("--cancel-on-interrupt needs --wait.");
    }
    if (parsable && !output.isText()) {
      throw CommandException.usage("Give either --parsable or -o.");
    }
    List<String> typed = commandLine().getParseResult().originalArgs();
    int passedOn = typed.contains("--") ? typed.size() - typed.indexOf("--") - 1 : 0;
    int files = words.size() - passedOn;
    if (files > 1 && typed.subList(0, typed.size() - passedOn).contains("-np")) {
      throw CommandException.usage("There is no -np. Give the number of ranks with --ranks.");
    }
    var request =
        new SubmitRequest(
            words.subList(0, files), words.subList(files, words.size()), inputs, job, start, s3);
    SubmittedJobs jobs = submit(request);
    if (parsable) {
      out().line(jobs.batch().name());
    } else {
      jobs.print(new JobPrinter(output, out()), dryRun.mode());
    }
    return await && dryRun.mode() == DryRunOption.Mode.NONE
        ? JobCompletionWaiter.await(cluster.kubectl(), jobs.all(), cancelOnInterrupt, err())
        : ExitCode.OK;
  }

  /** In bsub, sbatch and mpirun, -n is the number of ranks. A namespace may be a number too. */
  private SubmittedJobs submit(SubmitRequest request) throws InterruptedException {
    try {
      return new SubmitAction(request, cluster, dryRun.mode(), err()).run();
    } catch (RuntimeException e) {
      String namespace = cluster.givenNamespace();
      if (namespace != null && namespace.matches("\\d+")) {
        err()
            .warning(
                "-n is the namespace. For %1$s ranks, give --ranks %1$s.".formatted(namespace));
      }
      throw e;
    }
  }
}
