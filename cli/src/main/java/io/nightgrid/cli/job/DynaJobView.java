package io.nightgrid.cli.job;

import com.fasterxml.jackson.databind.JsonNode;

/** A DynaJob as the API server sent it. What it lacks reads as empty text. */
public record DynaJobView(JsonNode json) {
  /** The label that all jobs of a sweep have. */
  public static final String SWEEP_LABEL = "nightgrid.io/sweep";

  public String name() {
    return json.path("metadata").path("name").asText();
  }

  public String namespace() {
    return json.path("metadata").path("namespace").asText();
  }

  public String uid() {
    return json.path("metadata").path("uid").asText();
  }

  /** Returns the name as kubectl prints it, and takes it. */
  public String reference() {
    return "dynajob.nightgrid.io/" + name();
  }

  public JsonNode spec() {
    return json.path("spec");
  }

  public JsonNode status() {
    return json.path("status");
  }

  /** A job that the operator has yet to see is Pending too. */
  public String phase() {
    return status().path("phase").asText("Pending");
  }

  public String reason() {
    return status().path("reason").asText();
  }

  public String message() {
    return status().path("message").asText();
  }

  public String sweep() {
    return spec().path("sweep").path("name").asText();
  }

  public boolean hasEnded() {
    return status().hasNonNull("finishedAt");
  }

  public boolean succeeded() {
    return phase().equals("Succeeded");
  }

  /** Returns how much of the wait for this job is over, from 0 to 100. */
  public int percentComplete() {
    return hasEnded() ? 100 : status().path("percentDone").asInt();
  }
}
