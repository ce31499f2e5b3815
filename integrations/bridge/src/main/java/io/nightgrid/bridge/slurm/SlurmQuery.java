package io.nightgrid.bridge.slurm;

import java.util.List;
import java.util.stream.Stream;

/** Builds calls of squeue and sinfo whose answers don't depend on the caller's own settings. */
final class SlurmQuery {
  /** A job inherits its user's default filters, which would hide the job and its nodes from it. */
  private static final List<String> ENVIRONMENT =
      List.of(
          "env",
          "--unset=SINFO_PARTITION",
          "--unset=SQUEUE_ACCOUNT",
          "--unset=SQUEUE_LICENSES",
          "--unset=SQUEUE_NAMES",
          "--unset=SQUEUE_PARTITION",
          "--unset=SQUEUE_QOS",
          "--unset=SQUEUE_STATES",
          "--unset=SQUEUE_USERS",
          "SLURM_TIME_FORMAT=%s");

  private SlurmQuery() {}

  static List<String> of(String... command) {
    return Stream.concat(ENVIRONMENT.stream(), Stream.of(command)).toList();
  }
}
