package io.nightgrid.protocol.report;

import java.util.List;

/**
 * Something that a job needs and that some hosts of its gang lack, found before its program starts.
 *
 * @param hosts places in the gang, where the leader is 0. The names of a large gang would not fit a
 *     termination message.
 */
public record HostFault(Missing missing, List<Integer> hosts) {
  public HostFault {
    hosts = List.copyOf(hosts);
  }

  /** What a host can lack. */
  public enum Missing {
    /** The job's folder: it isn't mounted, its handle is stale, or the user may not use it. */
    FOLDER,
    /** An answer from a file server. All hosts agree in an outage, so the job is never to blame. */
    FILE_SERVER,
    /** The Solver's executable, or a library that it needs. */
    SOLVER,
    /** The Solver's MPI. */
    MPI
  }
}
