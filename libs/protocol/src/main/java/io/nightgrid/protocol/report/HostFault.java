package io.nightgrid.protocol.report;

import java.util.List;
import org.jspecify.annotations.Nullable;

/**
 * Something that a job needs and that some hosts of its gang lack, found before its program starts.
 *
 * @param hosts places in the gang, where the leader is 0. The names of a large gang would not fit a
 *     termination message.
 * @param path for a folder: the highest part of its path that is missing, or the empty mount point
 *     above that part; null for the job's folder itself
 */
public record HostFault(Missing missing, List<Integer> hosts, @Nullable String path) {
  private static final int MAX_PATH_BYTES = 200;

  public HostFault {
    hosts = List.copyOf(hosts);
    path = path != null && MessageTruncator.fit(path, MAX_PATH_BYTES).equals(path) ? path : null;
  }

  /** What a host can lack. */
  public enum Missing {
    /** The job's folder: it isn't mounted, its handle is stale, or the user may not use it. */
    FOLDER,
    /** An answer from a file server. All hosts agree in an outage, so the job is never to blame. */
    FILE_SERVER,
    /** What only this job names, such as its script's interpreter or a file to stage in. */
    JOB_FILE,
    /** The Solver's executable, or a library that it needs. */
    SOLVER,
    /** The Solver's MPI. */
    MPI
  }
}
