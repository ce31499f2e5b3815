package io.nightgrid.e2e.soak.campus;

import io.nightgrid.e2e.cluster.BareControlPlane;
import io.nightgrid.e2e.cluster.HostSpec;
import io.nightgrid.e2e.cluster.LocalCluster;
import io.nightgrid.e2e.fixtures.Site;
import io.nightgrid.e2e.process.Program;
import io.nightgrid.e2e.process.Sandbox;
import io.nightgrid.protocol.metadata.NodeMetadataKeys;
import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import java.util.stream.Collectors;

/**
 * A local cluster in which every part can be broken by itself. It makes a bridge and mounts, so it
 * needs root, and a JVM with network and mount namespaces of its own.
 */
public final class Campus {
  /** An owner's one keystroke keeps a desktop in use for this long. */
  public static final Duration MIN_IDLE = Duration.ofSeconds(15);

  /** The ranks of a job. They take two desktops, or the dedicated host. */
  public static final int RANKS = 4;

  private static final String BRIDGE = "campus";
  private static final String SUBNET = "10.77.0.";

  private final BareControlPlane controlPlane;
  private final FileServer fileServer;
  private final List<Machine> machines = new ArrayList<>();
  private final Site site;

  public Campus(Sandbox sandbox, int desktops) {
    Program.run("ip", "link", "add", BRIDGE, "up", "type", "bridge").orFail();
    Program.run("ip", "address", "add", SUBNET + "1/24", "dev", BRIDGE).orFail();
    // Left to itself, a bridge changes its address as ports come and go.
    Program.run("ip", "link", "set", BRIDGE, "address", "02:00:00:00:77:01").orFail();
    controlPlane = new BareControlPlane(sandbox, SUBNET + 1, Sandbox.freePort());
    fileServer = new FileServer(sandbox, sandbox.folder().resolve("projects"));
    var cluster = new LocalCluster(sandbox, controlPlane, List.of());
    for (int number = 1; number <= desktops; number++) {
      add(
          cluster,
          new HostSpec("ws-" + number, NodeMetadataKeys.DESKTOP, RANKS / 2, "workstation", 1));
    }
    add(
        cluster,
        new HostSpec(HostSpec.DEDICATED, NodeMetadataKeys.DEDICATED, RANKS, "rack-server", 1));
    site = new Site(cluster);
    cluster
        .kubectl()
        .apply(
            site.manifest("pool")
                .with("/spec/size/max", desktops)
                .with("/spec/criteria/minIdle", MIN_IDLE.toSeconds() + "s"));
    site.awaitIdleDesktops();
  }

  private void add(LocalCluster cluster, HostSpec spec) {
    machines.add(new Machine(cluster, spec, BRIDGE, SUBNET + (11 + machines.size())));
  }

  public Site site() {
    return site;
  }

  public BareControlPlane controlPlane() {
    return controlPlane;
  }

  public FileServer fileServer() {
    return fileServer;
  }

  public List<Machine> machines() {
    return List.copyOf(machines);
  }

  public Machine machineOf(Task task) {
    return machines.stream()
        .filter(machine -> machine.network().equals(task.network()))
        .findFirst()
        .orElseThrow();
  }

  /** Returns the ranks that compute now, on any machine. */
  public List<Task> ranks() {
    return Task.in(machines.stream().map(Machine::network).collect(Collectors.toSet())).stream()
        .filter(Task::computes)
        .toList();
  }
}
