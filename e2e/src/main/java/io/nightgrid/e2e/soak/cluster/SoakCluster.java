package io.nightgrid.e2e.soak.cluster;

import io.nightgrid.e2e.cluster.AgentHostSpec;
import io.nightgrid.e2e.cluster.BareControlPlane;
import io.nightgrid.e2e.cluster.LocalCluster;
import io.nightgrid.e2e.fixtures.ExampleSite;
import io.nightgrid.e2e.process.ForegroundProcess;
import io.nightgrid.e2e.process.ProcessSandbox;
import io.nightgrid.protocol.metadata.NodeMetadataKeys;
import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import java.util.stream.Collectors;

/**
 * A local cluster in which every part can be broken by itself. It makes a bridge and mounts, so it
 * needs root, and a JVM with network and mount namespaces of its own.
 */
public record SoakCluster(
    ExampleSite site,
    BareControlPlane controlPlane,
    FuseFileServer fileServer,
    List<SoakTestHost> hosts) {
  /** An owner's one keystroke keeps a desktop in use for this long. */
  public static final Duration MIN_IDLE = Duration.ofSeconds(15);

  /** The ranks of a job. They take two desktops, or the dedicated host. */
  public static final int RANKS = 4;

  private static final String BRIDGE = "campus";
  private static final String SUBNET = "10.77.0.";

  public static SoakCluster start(ProcessSandbox sandbox, int desktops) {
    ForegroundProcess.run("ip", "link", "add", BRIDGE, "up", "type", "bridge").orFail();
    ForegroundProcess.run("ip", "address", "add", SUBNET + "1/24", "dev", BRIDGE).orFail();
    // Left to itself, a bridge changes its address as ports come and go.
    ForegroundProcess.run("ip", "link", "set", BRIDGE, "address", "02:00:00:00:77:01").orFail();
    var controlPlane = new BareControlPlane(sandbox, SUBNET + 1, ProcessSandbox.freePort());
    var fileServer = FuseFileServer.start(sandbox);
    var cluster = new LocalCluster(sandbox, controlPlane, List.of());
    var hosts = new ArrayList<SoakTestHost>();
    for (int number = 1; number <= desktops + 1; number++) {
      var spec =
          number <= desktops
              ? new AgentHostSpec(
                  "ws-" + number, NodeMetadataKeys.DESKTOP, RANKS / 2, "workstation", 1)
              : new AgentHostSpec(
                  AgentHostSpec.DEDICATED, NodeMetadataKeys.DEDICATED, RANKS, "rack-server", 1);
      hosts.add(new SoakTestHost(cluster, spec, BRIDGE, SUBNET + (10 + number)));
    }
    var site = new ExampleSite(cluster);
    var pool = site.manifest("pool").with("/spec/size/max", desktops);
    cluster.kubectl().apply(pool.with("/spec/criteria/minIdle", MIN_IDLE.toSeconds() + "s"));
    site.awaitIdleDesktops();
    return new SoakCluster(site, controlPlane, fileServer, List.copyOf(hosts));
  }

  public SoakTestHost hostOf(ObservedProcess process) {
    return hosts.stream()
        .filter(host -> host.network().equals(process.network()))
        .findFirst()
        .orElseThrow();
  }

  /** Returns the ranks that are running, on any host. */
  public List<ObservedProcess> ranks() {
    return ObservedProcess.in(hosts.stream().map(SoakTestHost::network).collect(Collectors.toSet()))
        .stream()
        .filter(ObservedProcess::isRunningRank)
        .toList();
  }
}
