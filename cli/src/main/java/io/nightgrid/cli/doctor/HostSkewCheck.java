package io.nightgrid.cli.doctor;

import io.nightgrid.common.NameLists;
import io.nightgrid.kubectl.NodeView;
import io.nightgrid.protocol.metadata.NodeMetadataKeys;
import io.nightgrid.protocol.order.RunOrder;
import java.time.Duration;
import java.time.Instant;
import java.util.ArrayList;
import java.util.List;
import java.util.Optional;
import java.util.Set;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import java.util.stream.Collectors;

/** Finds the hosts whose clock or release is too far from the control plane's. */
final class HostSkewCheck {
  private static final Duration TOLERANCE = Duration.ofSeconds(15);
  private static final Pattern RELEASE = Pattern.compile("v?([0-9]{1,6})\\.([0-9]{1,6})\\..*");

  private HostSkewCheck() {}

  /** A heartbeat has two timestamps: the host's, and the API server's for the same write. */
  static List<DoctorFinding> clocks(InspectedCluster cluster) {
    Set<String> nightgridNodes =
        cluster.nodes().stream()
            .filter(node -> node.metadata().labels().containsKey(NodeMetadataKeys.ROLE))
            .map(NodeView::name)
            .collect(Collectors.toSet());
    var skewed = new ArrayList<String>();
    for (var lease : cluster.leases("kube-node-lease")) {
      if (nightgridNodes.contains(lease.name())) {
        lease
            .renewedAt()
            .map(time -> Duration.between(time, Instant.parse(lease.spec().renewTime())))
            .filter(ahead -> ahead.abs().compareTo(TOLERANCE) > 0)
            .map(ahead -> "%s (%+d s)".formatted(lease.name(), ahead.toSeconds()))
            .ifPresent(skewed::add);
      }
    }
    return problemWith(
        skewed,
        "These differ from the API server's, so they refuse orders or leave at the wrong time",
        "Run NTP on them and on the control plane.");
  }

  static List<DoctorFinding> versions(InspectedCluster cluster) {
    Optional<String> operator =
        cluster.operator().map(found -> found.label("app.kubernetes.io/version"));
    if (operator.isEmpty()) {
      return List.of();
    }
    var skewed = new ArrayList<String>();
    for (NodeView node : cluster.agents()) {
      String version = node.status().nodeInfo().kubeletVersion().replaceFirst(".*-nightgrid-", "v");
      if (!version.isEmpty() && (!isSupportedSkew(version, operator.get()) || isOutdated(node))) {
        skewed.add("%s (%s)".formatted(node.name(), version));
      }
    }
    String cause =
        "The operator is %s, and these agents are newer, or too old to be given jobs"
            .formatted(operator.get());
    return problemWith(skewed, cause, "Install the operator's release on them.");
  }

  /** Names the first few of what may be all the desktops. */
  private static List<DoctorFinding> problemWith(List<String> hosts, String cause, String remedy) {
    String message = cause + ": " + NameLists.abridge(hosts) + ".";
    return hosts.isEmpty() ? List.of() : List.of(DoctorFinding.problem(message, remedy));
  }

  /** The operator gives no job to an agent that would skip a part of its order. */
  private static boolean isOutdated(NodeView node) {
    return node.report().filter(report -> report.orderRevision() < RunOrder.REVISION).isPresent();
  }

  /** An agent may be of the operator's minor release, or of the one before it. */
  static boolean isSupportedSkew(String agent, String operator) {
    Matcher agentRelease = RELEASE.matcher(agent);
    Matcher operatorRelease = RELEASE.matcher(operator);
    if (!agentRelease.matches()
        || !operatorRelease.matches()
        || !agentRelease.group(1).equals(operatorRelease.group(1))) {
      return false;
    }
    int behind =
        Integer.parseInt(operatorRelease.group(2)) - Integer.parseInt(agentRelease.group(2));
    return behind == 0 || behind == 1;
  }
}
