package io.nightgrid.cli.steer;

import com.fasterxml.jackson.databind.node.ObjectNode;

/** What a change comes to for one job. */
sealed interface Verdict {
  /** These fields of the spec are to be set. */
  record Patch(ObjectNode spec) implements Verdict {}

  /** The job is as it was wished to be. */
  record Needless(String why) implements Verdict {}

  /** The change makes no sense now. The words follow the job's name, and end with a remedy. */
  record Impossible(String why) implements Verdict {}
}
