package io.nightgrid.scheduler.model.job;

import java.util.ArrayList;
import java.util.List;
import org.jspecify.annotations.Nullable;

/**
 * What every host of a job must have, and that only an attempt can find missing.
 *
 * @param folder an absolute path with no empty part; null if the job's storage is in S3
 * @param solver null until the Solver is named or chosen
 */
public record JobNeeds(String jobUid, @Nullable String folder, @Nullable String solver, long user) {
  public JobNeeds withSolver(String name) {
    return new JobNeeds(jobUid, folder, name, user);
  }

  /** Returns every lack that would stop the job. A folder needs each of those above it. */
  public List<HostLack> possibleLacks() {
    var lacks = new ArrayList<HostLack>();
    for (String path = folder;
        path != null && path.length() > 1;
        path = path.substring(0, Math.max(0, path.lastIndexOf('/')))) {
      lacks.add(new HostLack(HostLack.Kind.FOLDER, path));
    }
    if (solver != null) {
      lacks.add(new HostLack(HostLack.Kind.SOLVER, solver));
      lacks.add(launcher());
    }
    lacks.addAll(List.of(fileServer(), jobFiles()));
    return lacks;
  }

  public HostLack fileServer() {
    return folder == null
        ? new HostLack(HostLack.Kind.FILE_SERVER, "the Solver")
        : new HostLack(HostLack.Kind.FILE_SERVER, HostLack.topFolder(folder));
  }

  public HostLack jobFiles() {
    return new HostLack(HostLack.Kind.JOB_FILES, jobUid);
  }

  /** The Solver's {@code preExec} may be what fails, so runs of other Solvers prove nothing. */
  public HostLack launcher() {
    return new HostLack(HostLack.Kind.LAUNCHER, user + " with Solver " + solver);
  }
}
