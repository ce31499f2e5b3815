package io.nightgrid.cli.control;

import com.fasterxml.jackson.databind.node.ObjectNode;

/** Whether and how a control patches one job. */
sealed interface PatchDecision {
  /** These fields of the spec are to be set. */
  record Patch(ObjectNode spec) implements PatchDecision {}

  /** The job is already in the requested state. */
  record Unchanged(String why) implements PatchDecision {}

  /** The control doesn't apply now. The text follows the job's name, and ends with a remedy. */
  record Refused(String why) implements PatchDecision {}
}
