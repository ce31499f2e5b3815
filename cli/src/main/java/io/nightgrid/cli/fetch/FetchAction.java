package io.nightgrid.cli.fetch;

import io.nightgrid.api.v1alpha1.CommandSpec;
import io.nightgrid.cli.command.CommandException;
import io.nightgrid.cli.command.ExitCode;
import io.nightgrid.cli.job.DynaJobView;
import io.nightgrid.cli.job.JobLookup;
import io.nightgrid.cli.storage.JobStorageLocator;
import io.nightgrid.cli.storage.TransferProgressBar;
import io.nightgrid.cli.terminal.ProgressBar;
import io.nightgrid.cli.terminal.TerminalWriter;
import io.nightgrid.cli.transfer.ResultsDownloader;
import io.nightgrid.common.NameLists;
import io.nightgrid.kubectl.Kubectl;
import io.nightgrid.storage.files.FileSystemUtil;
import io.nightgrid.storage.results.PublishedResults;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import org.jspecify.annotations.Nullable;

/** Downloads the results of a job or a sweep, and prints a summary for each job. */
record FetchAction(Kubectl kubectl, TerminalWriter out, TerminalWriter err) {
  ExitCode run(String typedName, @Nullable Path folder, boolean overwrite) {
    JobLookup.Named named = new JobLookup(kubectl).getJobOrSweep(typedName);
    DynaJobView first = named.jobs().get(0);
    Path target = folder == null ? Path.of(named.isSweep() ? first.sweep() : first.name()) : folder;
    var empty = new ArrayList<String>();
    ExitCode exit = ExitCode.OK;
    for (DynaJobView job : named.jobs()) {
      ResultsDownloader.Summary summary =
          fetch(job, named.isSweep() ? target.resolve(job.name()) : target, overwrite);
      if (summary.files() == 0) {
        empty.add(job.name());
      } else if (!summary.kept().isEmpty()) {
        exit = ExitCode.REFUSED;
      }
    }
    if (empty.size() == named.jobs().size()) {
      throw noResults(first, named.isSweep() ? "Sweep " + first.sweep() : "Job " + first.name());
    }
    if (!empty.isEmpty()) {
      err.line("These have no results yet: %s.".formatted(NameLists.abridge(empty)));
    }
    return exit;
  }

  private CommandException noResults(DynaJobView job, String subject) {
    CommandSpec command = job.spec().command();
    if (command != null && command.workingDirectory() != null) {
      return CommandException.refused(
          "%s is a batch job, which writes its files where it runs. Look in %s."
              .formatted(subject, command.workingDirectory()));
    }
    String location = new JobStorageLocator(kubectl, job).storage().results().location();
    return CommandException.refused(
        "%s has no results in %s. They appear with its first checkpoint, or at its end."
            .formatted(subject, location));
  }

  private ResultsDownloader.Summary fetch(DynaJobView job, Path target, boolean overwrite) {
    PublishedResults results = new JobStorageLocator(kubectl, job).storage().results();
    ResultsDownloader.Summary summary;
    try (var bar = new ProgressBar(err)) {
      checkTarget(target, results);
      var listener = new TransferProgressBar(bar, "Fetching");
      summary = new ResultsDownloader(results, target, job.uid(), overwrite, listener).fetch();
    } catch (IOException e) {
      throw CommandException.unavailable(
          "The results of job %s were not all fetched. Fetch again to go on from here. %s"
              .formatted(job.name(), FileSystemUtil.describe(e)),
          e);
    }
    if (summary.files() == 0) {
      return summary;
    }
    if (!job.hasEnded()) {
      err.line("Job %s has not ended, so these are its results so far.".formatted(job.name()));
    }
    for (String name : summary.kept()) {
      err.line("Kept your own %s. To replace it, add --overwrite.".formatted(target.resolve(name)));
    }
    int unchanged = summary.files() - summary.fetched() - summary.kept().size();
    out.line("%s: %d fetched, %d up to date.".formatted(target, summary.fetched(), unchanged));
    return summary;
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
