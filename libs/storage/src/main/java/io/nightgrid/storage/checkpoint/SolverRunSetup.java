package io.nightgrid.storage.checkpoint;

import io.nightgrid.storage.job.JobSetupException;

/**
 * The solver build, rank count and machine type with which an attempt runs.
 *
 * @param solverBuild tells one executable from another
 */
public record SolverRunSetup(String solverBuild, int ranks, String machineType) {
  /** Does as {@link #checkResumes} for a dump of the job that {@code restartFrom} names. */
  public void checkRestarts(CheckpointManifest source, String job) throws JobSetupException {
    SolverRunSetup earlier = source.setup();
    if (earlier.ranks != ranks) {
      throw new JobSetupException(
          "The last dump of job %s was written by %d ranks, and this job has %d. Submit it with %d."
              .formatted(job, earlier.ranks, ranks, earlier.ranks));
    }
    if (!earlier.solverBuild.equals(solverBuild)) {
      throw new JobSetupException(
          ("The last dump of job %s was written by solver build %s, and this job has %s. Submit it"
                  + " with a Solver of that build.")
              .formatted(job, earlier.solverBuild, solverBuild));
    }
  }

  /** Refuses a checkpoint from which this setup would not go on as the earlier one would have. */
  public void checkResumes(CheckpointManifest checkpoint) throws JobSetupException {
    SolverRunSetup earlier = checkpoint.setup();
    if (earlier.ranks != ranks) {
      throw new JobSetupException(
          ("Checkpoint %d was written by %d ranks, and this attempt has %d. Submit a new job to"
                  + " run with another number of ranks.")
              .formatted(checkpoint.number(), earlier.ranks, ranks));
    }
    if (!earlier.solverBuild.equals(solverBuild)) {
      throw new JobSetupException(
          ("Checkpoint %d was written by solver build %s, and the build is now %s. Submit a"
                  + " new job, and give each new build a Solver of its own.")
              .formatted(checkpoint.number(), earlier.solverBuild, solverBuild));
    }
  }
}
