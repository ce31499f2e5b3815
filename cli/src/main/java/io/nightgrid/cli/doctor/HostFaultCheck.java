package io.nightgrid.cli.doctor;

import io.nightgrid.kubectl.NodeView;
import io.nightgrid.protocol.metadata.NodeFaults;
import io.nightgrid.protocol.metadata.NodeMetadataKeys;
import io.nightgrid.protocol.report.AvailabilityReason;
import io.nightgrid.protocol.wire.WireFormatException;
import java.util.ArrayList;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Set;
import java.util.TreeSet;

/** Names the hosts that lack something which jobs need, and those that are set aside. */
final class HostFaultCheck {
  private static final String RETRY_NOTE = " It is tried again by itself.";

  private HostFaultCheck() {}

  /** Hosts with the same fault share a finding, since a file server's outage is on all of them. */
  static List<DoctorFinding> check(InspectedCluster cluster) {
    var hostsByFault = new LinkedHashMap<DoctorFinding, Set<String>>();
    for (NodeView node : cluster.nodes()) {
      for (DoctorFinding fault : faultsOf(node)) {
        hostsByFault.computeIfAbsent(fault, any -> new TreeSet<>()).add(node.name());
      }
    }
    var findings = new ArrayList<DoctorFinding>();
    hostsByFault.forEach(
        (fault, hosts) ->
            findings.add(
                new DoctorFinding(
                    fault.level(),
                    String.join(", ", hosts) + ": " + fault.message(),
                    fault.remedy(),
                    null)));
    return findings;
  }

  private static List<DoctorFinding> faultsOf(NodeView node) {
    var faults = new ArrayList<DoctorFinding>();
    if (node.unavailableReason().equals(AvailabilityReason.SET_ASIDE.reason())) {
      faults.add(
          DoctorFinding.problem(
              "Set aside, so it gets no job. " + node.message(),
              "Read journalctl -u nightgrid-agent there, and correct what it names."));
    }
    String annotation = node.metadata().annotations().get(NodeMetadataKeys.FAULTS);
    if (annotation == null) {
      return faults;
    }
    try {
      for (NodeFaults.Entry entry : NodeFaults.parse(annotation).faults()) {
        // An entry stays until a job has tried the host again, so it may already be corrected.
        faults.add(
            DoctorFinding.warning(
                "Lacks %s, so jobs that need it go elsewhere.".formatted(entry.lacks()),
                remedyFor(entry.kind()) + RETRY_NOTE));
      }
    } catch (WireFormatException e) {
      faults.add(
          DoctorFinding.unknown(
              "Its list of faults can't be read.",
              "Install the plugin of the operator's version."));
    }
    return faults;
  }

  private static String remedyFor(String kind) {
    return switch (kind) {
      case "Folder" -> "Mount it there under the same path as on the other hosts.";
      case "FileServer" -> "Check that server, and the host's connection to it.";
      case "Solver" -> "Install it there under the path that the Solver names.";
      case "Launcher" ->
          "Read journalctl -u nightgrid-agent there, and reinstall the package if it is damaged.";
      default -> "Check the host's mounts. kubectl describe of the job names the file.";
    };
  }
}
