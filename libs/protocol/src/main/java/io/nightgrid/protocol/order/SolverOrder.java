package io.nightgrid.protocol.order;

import java.util.List;
import java.util.Map;
import org.jspecify.annotations.Nullable;

/**
 * The administrator's part of a run order.
 *
 * @param dialect as spelled in the Solver resource, such as "Lammps"
 * @param mpi null to run the executable once, on the leader
 * @param preExec run by the agent before the launcher; empty for none
 * @param postExec run by the agent after the launcher; empty for none
 * @param lsDyna settings that only the LsDyna dialect reads
 * @param custom the declaration of a Custom dialect
 */
public record SolverOrder(
    String name,
    String dialect,
    String executable,
    @Nullable Mpi mpi,
    Map<String, String> env,
    List<String> preExec,
    List<String> postExec,
    @Nullable LsDynaOrder lsDyna,
    @Nullable CustomDialectOrder custom) {
  public SolverOrder {
    env = Map.copyOf(env);
    preExec = List.copyOf(preExec);
    postExec = List.copyOf(postExec);
  }

  /**
   * The MPI that the executable was built for.
   *
   * @param flavor as spelled in the Solver resource, such as "OpenMpi"
   * @param home the folder that holds its {@code bin}; null to look on the PATH
   */
  public record Mpi(String flavor, @Nullable String home) {}
}
