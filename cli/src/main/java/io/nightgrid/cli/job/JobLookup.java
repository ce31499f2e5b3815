package io.nightgrid.cli.job;

import io.nightgrid.cli.command.CommandException;
import io.nightgrid.kubectl.ApiKind;
import io.nightgrid.kubectl.Kubectl;

/** Gets one DynaJob of the current namespace, by its name as a person types it. */
public record JobLookup(Kubectl kubectl) {
  public DynaJobView get(String typedName) {
    DynaJobView job = find(typedName);
    if (job.json().isMissingNode()) {
      throw CommandException.refused(
          "There is no job %s in this namespace. Look for it with: %s"
              .formatted(
                  JobNameSanitizer.fromArgument(typedName), kubectl.suggest("nightgrid list -A")));
    }
    return job;
  }

  /** Returns a job, or one with an empty UID if there is none. */
  public DynaJobView find(String typedName) {
    String name = JobNameSanitizer.fromArgument(typedName);
    return DynaJobView.of(
        kubectl.json("", "get", ApiKind.DYNA_JOB.resource(), name, "--ignore-not-found"));
  }
}
