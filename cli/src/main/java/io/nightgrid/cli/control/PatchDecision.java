package io.nightgrid.cli.control;

import com.fasterxml.jackson.databind.node.ObjectNode;

/** What a change comes to for one job. */
sealed interface PatchDecision {
  /** These fields of the spec are to be set. */
  record Patch(ObjectNode spec) implements PatchDecision {}

  /** The job is as it was wished to be. */
  record Unchanged(String why) implements PatchDecision {}

  /** The change makes no sense now. The words follow the job's name, and end with a remedy. */
  record Refused(String why) implements PatchDecision {}
}
