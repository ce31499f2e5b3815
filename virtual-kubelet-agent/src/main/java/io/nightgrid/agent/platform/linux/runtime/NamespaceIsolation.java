package io.nightgrid.agent.platform.linux.runtime;

import io.nightgrid.agent.platform.AdmittedPod;
import io.nightgrid.agent.platform.linux.confinement.LocalHomeLister;
import io.nightgrid.agent.platform.linux.confinement.MpiPortFilter;
import io.nightgrid.agent.platform.linux.confinement.PodNamespaces;
import io.nightgrid.protocol.order.SolverOrder;
import java.io.IOException;
import java.nio.file.Path;
import java.util.List;
import java.util.Optional;
import java.util.stream.Stream;

/** Isolates pods with mount and IPC namespaces and a packet filter. It needs root. */
public final class NamespaceIsolation implements PodIsolation {
  private final MpiPortFilter ports = new MpiPortFilter();
  private final boolean hideHomes;

  /** Takes whether other people's homes on the host's own disks are hidden from pods. */
  public NamespaceIsolation(boolean hideHomes) {
    this.hideHomes = hideHomes;
  }

  @Override
  public List<String> setUp(AdmittedPod pod, Path scratch) throws IOException {
    ports.add(pod);
    return PodNamespaces.prepare(
        scratch,
        ScratchDirectoryManager.createPrivate(ScratchDirectoryManager.temporaryFolder(scratch)),
        hideHomes ? homesToHide(pod) : List.of());
  }

  /** An account that only holds an installation of the solver or its MPI is nobody's home. */
  private static List<Path> homesToHide(AdmittedPod pod) throws IOException {
    SolverOrder solver = pod.order().solver();
    List<Path> installed =
        Stream.concat(
                Stream.of(solver.executable()),
                Optional.ofNullable(solver.mpi()).map(SolverOrder.Mpi::home).stream())
            .map(Path::of)
            .toList();
    return LocalHomeLister.ofOthers(pod.user()).stream()
        .filter(home -> installed.stream().noneMatch(path -> path.startsWith(home)))
        .toList();
  }

  @Override
  public void restore() throws IOException {
    ports.write();
  }

  @Override
  public void tearDown(AdmittedPod pod) throws IOException {
    ports.remove(pod);
  }
}
