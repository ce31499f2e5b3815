package io.nightgrid.cli.submit;

import io.nightgrid.cli.command.CommandException;
import io.nightgrid.cli.command.ExitCode;
import io.nightgrid.cli.job.DynaJobView;
import io.nightgrid.cli.job.JobQuery;
import io.nightgrid.cli.options.DryRunOption;
import io.nightgrid.cli.submit.draft.DraftedJobs;
import io.nightgrid.cli.submit.draft.JobDraft;
import io.nightgrid.kubectl.KubectlException;
import java.util.List;
import java.util.Set;
import java.util.stream.Collectors;

/**
 * Creates a job or a sweep, under a name that no other has.
 *
 * @param allJobs asks for all the jobs of the namespace
 */
record DynaJobCreator(JobQuery allJobs, DynaJobSender sender) {
  /** How often a name may be lost to someone who submits the same deck at the same moment. */
  private static final int MAX_NAME_CONFLICTS = 20;

  /**
   * The first try needs no list of the namespace, which may be long.
   *
   * @param mayRename whether the name was made up, and so may get a number
   */
  SubmittedJobs single(DraftedJobs batch, boolean mayRename, DryRunOption.Mode mode) {
    for (int conflicts = 0; ; conflicts++) {
      DraftedJobs named =
          mayRename ? batch.withUnusedName(conflicts == 0 ? List.of() : allJobs.list()) : batch;
      try {
        return new SubmittedJobs(named, sender.send(named, named.drafts(), mode), List.of());
      } catch (KubectlException e) {
        if (!e.hasReason("AlreadyExists")) {
          throw e;
        }
        if (!mayRename || conflicts == MAX_NAME_CONFLICTS) {
          throw DraftedJobs.nameTaken(named.name(), allJobs.kubectl());
        }
      }
    }
  }

  /** Creates those jobs of a sweep that are not among the existing ones. */
  SubmittedJobs sweep(DraftedJobs batch, List<DynaJobView> existing, DryRunOption.Mode mode) {
    List<DynaJobView> found = batch.alreadyAmong(existing, allJobs.kubectl());
    Set<String> made = found.stream().map(DynaJobView::name).collect(Collectors.toSet());
    List<JobDraft> rest =
        batch.drafts().stream().filter(draft -> !made.contains(batch.nameOf(draft))).toList();
    if (rest.isEmpty()) {
      return new SubmittedJobs(batch, List.of(), found);
    }
    // The jobs differ in little, so what the cluster would refuse shows in the first.
    sender.send(batch, rest.subList(0, 1), DryRunOption.Mode.SERVER);
    try {
      return new SubmittedJobs(batch, sender.send(batch, rest, mode), found);
    } catch (KubectlException e) {
      // kubectl gives a line for each job that it could not make, and they say the same.
      String cause = e.errorOutput().lines().findFirst().orElse(String.valueOf(e.getMessage()));
      throw new CommandException(
          ExitCode.of(e),
          "%s\nSome of the sweep may have been submitted. To add the rest, run this again with: --name %s"
              .formatted(cause, batch.name()),
          e);
    }
  }
}
