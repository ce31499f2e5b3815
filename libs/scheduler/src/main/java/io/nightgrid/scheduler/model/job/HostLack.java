package io.nightgrid.scheduler.model.job;

/**
 * Something that a job needs and a host may lack.
 *
 * @param subject the missing part of a folder's path, the top folder of a file server, the job's
 *     UID, the Solver's name, or the user id and Solver for which the launcher didn't start
 */
public record HostLack(Kind kind, String subject) {
  /** Returns a phrase that follows "lacks". */
  public String describe() {
    return switch (kind) {
      case FOLDER -> "the folder " + subject;
      case FILE_SERVER -> "an answer from the file server of " + subject;
      case JOB_FILES -> "a file that the job needs";
      case SOLVER -> "the program or the MPI of Solver " + subject;
      case LAUNCHER -> "a launcher that starts for user " + subject;
    };
  }

  /** Returns the phrase for those outside the job's namespace. It names no project and no user. */
  public String describeInPublic() {
    return switch (kind) {
      case FOLDER -> "a folder in " + topFolder(subject);
      case FILE_SERVER, SOLVER -> describe();
      case JOB_FILES -> "a file that one job needs";
      case LAUNCHER -> "a launcher that starts";
    };
  }

  static String topFolder(String path) {
    int end = path.indexOf('/', 1);
    return end < 0 ? path : path.substring(0, end);
  }

  /** What a host can lack. */
  public enum Kind {
    FOLDER,
    FILE_SERVER,
    /** Something that only this job is known to need, such as its input. */
    JOB_FILES,
    SOLVER,
    LAUNCHER
  }
}
