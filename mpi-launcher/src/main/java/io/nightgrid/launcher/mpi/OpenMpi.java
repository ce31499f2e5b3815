package io.nightgrid.launcher.mpi;

import io.nightgrid.order.GangOrder;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.StringJoiner;

/** Open MPI 4. */
final class OpenMpi implements Mpi {
  /**
   * These go in a file on each host. What mpirun is given on its command line or in its environment
   * it passes to all hosts, and their interfaces have different names. A Solver's {@code OMPI_MCA_}
   * variables still override the file.
   *
   * <p>Shared memory is off, because two hosts with one host name would collide in it.
   */
  private static final String SETTINGS =
      """
      oob_tcp_if_include = %1$s
      btl_tcp_if_include = %1$s
      pml = ob1
      btl = self,tcp
      mpi_yield_when_idle = 1
      if_base_do_not_resolve = 1
      orte_leave_session_attached = 1
      """;

  private final Path mpirun;

  OpenMpi(Path mpirun) {
    this.mpirun = mpirun;
  }

  @Override
  public void configure(Path home, String networkInterface) throws IOException {
    Path folder = Files.createDirectories(home.resolve(".openmpi"));
    Files.writeString(folder.resolve("mca-params.conf"), SETTINGS.formatted(networkInterface));
  }

  @Override
  public List<String> command(List<GangOrder.Member> members, Path remoteShell, List<String> rank) {
    var hosts = new StringJoiner(",");
    int ranks = 0;
    // The leader's ranks get a daemon too. Under mpirun itself they would bear the machine's own
    // name, and daemons that share that name would take them for theirs.
    for (int host = 0; host < members.size(); host++) {
      hosts.add(RemoteShell.hostName(host) + ":" + members.get(host).ranks());
      ranks += members.get(host).ranks();
    }
    // Called by its full path, mpirun has the daemons started from the same installation.
    var command = new ArrayList<>(List.of(mpirun.toString()));
    // The agent's setting is split at spaces and colons, which the scratch path may hold.
    command.addAll(List.of("--mca", "plm_rsh_agent", "/bin/sh ./" + remoteShell.getFileName()));
    command.addAll(List.of("--mca", "plm_rsh_no_tree_spawn", "1"));
    // Or it would write its commands for the user's login shell, which may be tcsh.
    command.addAll(List.of("--mca", "plm_rsh_assume_same_shell", "0"));
    command.addAll(List.of("--host", hosts.toString(), "-np", Integer.toString(ranks)));
    command.addAll(List.of("--map-by", "slot", "--bind-to", "none", "--wdir", "/"));
    command.addAll(rank);
    return command;
  }

  @Override
  public String rankVariable() {
    return "OMPI_COMM_WORLD_RANK";
  }
}
