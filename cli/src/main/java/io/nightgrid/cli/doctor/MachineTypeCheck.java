package io.nightgrid.cli.doctor;

import io.nightgrid.cli.command.CommandException;
import io.nightgrid.common.NameLists;
import io.nightgrid.kubectl.NodeView;
import java.util.ArrayList;
import java.util.List;
import java.util.Optional;
import java.util.TreeMap;

/** Finds the pools that have the cores for a gang, but in machine types that are too small. */
record MachineTypeCheck(int ranks) {

  MachineTypeCheck {
    if (ranks < 1) {
      throw CommandException.usage("--ranks must be 1 or more.");
    }
  }

  List<DoctorFinding> check(InspectedCluster cluster) {
    var findings = new ArrayList<DoctorFinding>();
    cluster.desktopsByPool().forEach((pool, hosts) -> check(pool, hosts).ifPresent(findings::add));
    return findings;
  }

  private Optional<DoctorFinding> check(String pool, List<NodeView> desktops) {
    var coresByType = new TreeMap<String, Long>();
    for (NodeView host : desktops) {
      host.report()
          .ifPresent(
              report -> coresByType.merge(report.machineType(), (long) host.cores(), Long::sum));
    }
    List<String> small =
        coresByType.entrySet().stream()
            .filter(type -> type.getValue() < ranks)
            .map(type -> "%s (%d cores)".formatted(type.getKey(), type.getValue()))
            .toList();
    if (small.isEmpty() || coresByType.values().stream().mapToLong(cores -> cores).sum() < ranks) {
      return Optional.empty();
    }
    return Optional.of(
        DoctorFinding.problemIf(
                small.size() == coresByType.size(),
                "A gang never mixes types, and in pool %s these are too small for %d ranks: %s."
                    .formatted(pool, ranks, NameLists.abridge(small)),
                "Bring their agents and systems to one release, or give desktops that compute alike the same host.machineType in agent.yaml. See the types:")
            .withCommand("nightgrid desktops --pool " + pool + " -o wide"));
  }
}
