package io.nightgrid.launcher.mpi;

import io.nightgrid.launcher.JobException;
import io.nightgrid.order.GangOrder;
import io.nightgrid.order.SolverOrder;
import java.io.IOException;
import java.nio.file.Path;
import java.util.List;

/** All that is particular to one MPI implementation. */
public interface Mpi {
  /** Finds the MPI that a solver names, on this host. */
  static Mpi of(SolverOrder.Mpi order, Programs programs) throws JobException {
    if (!order.flavor().equals("OpenMpi")) {
      throw new JobException(
          "This launcher lacks the MPI flavor %s. Set the Solver's spec.mpi.flavor to OpenMpi."
              .formatted(order.flavor()));
    }
    String home = order.home();
    return new OpenMpi(
        programs.find(home == null ? "mpirun" : home + "/bin/mpirun", "spec.mpi.home"));
  }

  /**
   * On every host: sets MPI up to use one network interface.
   *
   * @param home the private folder that this host's processes have as {@code HOME}
   */
  void configure(Path home, String networkInterface) throws IOException;

  /**
   * On the leader: returns the command that starts all ranks, in the order of the members. It runs
   * in the remote shell's folder.
   *
   * @param remoteShell to be used in place of ssh, with the names of {@link RemoteShell#hostName}
   * @param rank the command of each rank, which must get its environment from its own host
   */
  List<String> command(List<GangOrder.Member> members, Path remoteShell, List<String> rank);

  /** Returns the name of the variable from which a rank learns its number. */
  String rankVariable();
}
