package io.nightgrid.cli.job;

import io.nightgrid.cli.command.CommandException;
import io.nightgrid.kubectl.ApiKind;
import io.nightgrid.kubectl.Kubectl;
import java.util.List;

/** Gets a DynaJob or a sweep of the current namespace, by its name as a person types it. */
public record JobLookup(Kubectl kubectl) {
  public DynaJobView get(String typedName) {
    Named named = getJobOrSweep(typedName);
    DynaJobView first = named.jobs().get(0);
    if (named.isSweep()) {
      throw CommandException.refused(
          "%s is a sweep. Name one of its jobs, such as %s."
              .formatted(first.sweep(), first.name()));
    }
    return first;
  }

  /** Returns the job of that name, or else the jobs of the sweep of that name. */
  public Named getJobOrSweep(String typedName) {
    DynaJobView job = find(typedName);
    if (!job.json().isMissingNode()) {
      return new Named(List.of(job), false);
    }
    String name = JobNameSanitizer.fromArgument(typedName);
    List<DynaJobView> jobs =
        new JobQuery(kubectl, kubectl.namespace(), "", List.of(), List.of(name)).list();
    if (jobs.isEmpty()) {
      throw CommandException.refused(
          "There is no job %s in this namespace. Look for it with: %s"
              .formatted(name, kubectl.suggest("nightgrid list -A")));
    }
    return new Named(jobs, true);
  }

  /** Returns a job, or one with an empty UID if there is none. */
  public DynaJobView find(String typedName) {
    String name = JobNameSanitizer.fromArgument(typedName);
    return DynaJobView.of(
        kubectl.json("", "get", ApiKind.DYNA_JOB.resource(), name, "--ignore-not-found"));
  }

  /** What a name stands for. There is at least one job. */
  public record Named(List<DynaJobView> jobs, boolean isSweep) {}
}
