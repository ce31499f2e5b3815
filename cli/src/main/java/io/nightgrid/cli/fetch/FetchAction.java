package io.nightgrid.cli.fetch;

import io.nightgrid.cli.command.CommandException;
import io.nightgrid.cli.command.ExitCode;
import io.nightgrid.cli.job.DynaJobView;
import io.nightgrid.cli.job.JobLookup;
import io.nightgrid.cli.storage.JobStorageLocator;
import io.nightgrid.cli.storage.TransferProgressBar;
import io.nightgrid.cli.terminal.ProgressBar;
import io.nightgrid.cli.terminal.TerminalWriter;
import io.nightgrid.cli.transfer.ResultsDownloader;
import io.nightgrid.kubectl.Kubectl;
import io.nightgrid.storage.files.FileSystemUtil;
import io.nightgrid.storage.results.PublishedResults;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import org.jspecify.annotations.Nullable;

/** Downloads a job's results, and prints a summary. */
record FetchAction(Kubectl kubectl, TerminalWriter out, TerminalWriter err) {
  ExitCode run(String typedName, @Nullable Path folder, boolean overwrite) {
    DynaJobView job = new JobLookup(kubectl).get(typedName);
    Path target = folder == null ? Path.of(job.name()) : folder;
    PublishedResults results = new JobStorageLocator(kubectl, job).storage().results();
    ResultsDownloader.Summary tally;
    try (var bar = new ProgressBar(err)) {
      checkTarget(target, results);
      var meter = new TransferProgressBar(bar, "Fetching");
      tally = new ResultsDownloader(results, target, job.uid(), overwrite, meter).fetch();
    } catch (IOException e) {
      throw CommandException.unavailable(
          "The results of job %s were not all fetched. Fetch again to go on from here. %s"
              .formatted(job.name(), FileSystemUtil.describe(e)),
          e);
    }
    if (tally.files() == 0) {
      throw CommandException.refused(
          "Job %s has no results in %s. They appear with its first checkpoint, or at its end."
              .formatted(job.name(), results.location()));
    }
    if (!job.hasEnded()) {
      err.line("Job %s has not ended, so these are its results so far.".formatted(job.name()));
    }
    for (String name : tally.kept()) {
      err.line("Kept your own %s. To replace it, add --overwrite.".formatted(target.resolve(name)));
    }
    int unchanged = tally.files() - tally.fetched() - tally.kept().size();
    out.line("%s: %d fetched, %d up to date.".formatted(target, tally.fetched(), unchanged));
    return tally.kept().isEmpty() ? ExitCode.OK : ExitCode.REFUSED;
  }

  private static void checkTarget(Path target, PublishedResults results) throws IOException {
    if (Files.exists(target) && !Files.isDirectory(target)) {
      throw CommandException.refused(
          "%s is not a folder. Name another place with --to.".formatted(target));
    }
    if (results.contains(target)) {
      throw CommandException.refused(
          "%s is where the job publishes its results. Name another place with --to."
              .formatted(target));
    }
  }
}
