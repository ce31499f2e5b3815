package io.nightgrid.launcher.attempt;

import static java.util.Comparator.comparing;
import static java.util.stream.Collectors.joining;

import io.nightgrid.protocol.order.RunOrder;
import io.nightgrid.protocol.report.HostFault;
import io.nightgrid.storage.job.HostFaultException;
import java.util.Collections;
import java.util.List;
import java.util.Optional;
import java.util.stream.IntStream;

/** Finds the hosts whose build of the solver is not the one that the job needs. */
final class SolverBuildCheck {
  private SolverBuildCheck() {}

  /**
   * Returns the build that every host has.
   *
   * @param builds in the gang's order
   * @param checkpointed the build that wrote the job's newest checkpoint. Without one, the build
   *     that most hosts have is taken for the right one.
   */
  static String agreedBuild(RunOrder order, List<String> builds, Optional<String> checkpointed)
      throws HostFaultException {
    String wanted =
        checkpointed.orElseGet(
            () -> Collections.max(builds, comparing(id -> Collections.frequency(builds, id))));
    List<Integer> others =
        IntStream.range(0, builds.size())
            .filter(host -> !builds.get(host).equals(wanted))
            .boxed()
            .toList();
    if (others.isEmpty()) {
      return wanted;
    }
    String nodes =
        others.stream().map(host -> order.gang().members().get(host).node()).collect(joining(", "));
    String remedy =
        checkpointed.isPresent()
            ? "the job's checkpoint was written by %s. Put that build back, or submit a new job, and"
                + " give each new build a Solver of its own."
            : "other hosts have %s. Install one build on every host.";
    // Other jobs can use that build, so the host is not said to lack the solver.
    throw new HostFaultException(
        List.of(new HostFault(HostFault.Missing.JOB_FILE, others, null)),
        "On %s: The build of %s and its libraries is %s, but %s"
            .formatted(
                nodes,
                order.solver().executable(),
                builds.get(others.get(0)),
                remedy.formatted(wanted)));
  }
}
