package io.nightgrid.cli.shell;

import com.fasterxml.jackson.databind.JsonNode;

/** The DynaJobs of one namespace, as JSON trees. Names are taken as a person types them. */
public record Jobs(Kubectl kubectl) {
  public static final String RESOURCE = "dynajobs.nightgrid.io";

  /** Returns a job, or fails with a message that says how to find it. */
  public JsonNode get(String typedName) {
    JsonNode job = find(typedName);
    if (job.isMissingNode()) {
      throw new CommandException(
          Exit.REFUSED,
          "There is no job %s in this namespace. Look for it with: %s"
              .formatted(JobNames.typed(typedName), kubectl.suggest("nightgrid list -A")));
    }
    return job;
  }

  /** Returns a job, or a missing node. */
  public JsonNode find(String typedName) {
    return kubectl.json("", "get", RESOURCE, JobNames.typed(typedName), "--ignore-not-found");
  }
}
