package io.nightgrid.cli.job;

import com.fasterxml.jackson.databind.JsonNode;
import io.nightgrid.cli.command.CommandException;
import io.nightgrid.cli.command.ExitCode;
import io.nightgrid.cli.shell.Kubectl;

/** The DynaJobs of one namespace, as JSON trees. Names are taken as a person types them. */
public record JobLookup(Kubectl kubectl) {
  public static final String RESOURCE = "dynajobs.nightgrid.io";

  /** Returns a job, or fails with a message that says how to find it. */
  public JsonNode get(String typedName) {
    JsonNode job = find(typedName);
    if (job.isMissingNode()) {
      throw new CommandException(
          ExitCode.REFUSED,
          "There is no job %s in this namespace. Look for it with: %s"
              .formatted(
                  JobNameSanitizer.fromArgument(typedName), kubectl.suggest("nightgrid list -A")));
    }
    return job;
  }

  /** Returns a job, or a missing node. */
  public JsonNode find(String typedName) {
    return kubectl.json(
        "", "get", RESOURCE, JobNameSanitizer.fromArgument(typedName), "--ignore-not-found");
  }
}
